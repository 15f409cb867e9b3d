/** Patterns that compile, and look for something other than what their author meant. */
import type { Slip } from './slip.ts';

/** What double quotes make of the escapes that mean something else in a regular expression. */
const EATEN = [
  ['\b', '\\b', 'a backspace'],
  ['\u2029', '\\P', 'a paragraph break'],
] as const;

const IN_SLASHES = /^\/((?:\\.|\[[^\]]*\]|[^\\/[])+)(?<!\|)\/([gimsuy]*)$/;
const IN_FALSE_QUOTES = /^(?:[“”„‘’‚«](.+)[“”‘’»]|`(.+)`)$/s;

/** For a pattern, or an expression that may hold one. */
export function eatenEscapes(where: string, source: string): Slip[] {
  return EATEN.filter(([char]) => source.includes(char)).map(([, escape, name]) => ({
    code: 'MISWRITTEN_PATTERN',
    message: `${where} has ${name}, which is what ${escape} becomes in double quotes. Put it in single quotes, or write \\${escape} in the double ones.`,
    certain: true,
  }));
}

export function patternSlips(where: string, pattern: string): Slip[] {
  return [...eatenEscapes(where, pattern), ...wrapping(where, pattern.trim())];
}

function wrapping(where: string, pattern: string): Slip[] {
  const slip = (marks: string, inner: string, certain: boolean): Slip[] => [
    {
      code: 'MISWRITTEN_PATTERN',
      message: `${where} ${pattern} is written in ${marks}, which are then looked for in the message. Write '${inner.replaceAll("'", "''")}'.`,
      certain: certain || isAnchored(inner),
    },
  ];
  const [, slashed, flags = ''] = IN_SLASHES.exec(pattern) ?? [];
  if (slashed) return slip('slashes', slashed, flags.includes('i'));
  const [, curled, ticked] = IN_FALSE_QUOTES.exec(pattern) ?? [];
  const inner = curled ?? ticked;
  if (!inner) return [];
  // One with no word of its own, such as “(.+)”, is there to find a quotation.
  const hasWord = /\p{L}/u.test(inner.replace(/\\[pP]\{\w*\}|\\.|\[[^\]]*\]/g, ''));
  return hasWord || isAnchored(inner) ? slip(curled ? 'curly quotes' : 'backticks', inner, true) : [];
}

/** A mark before the start of a text, or after its end, can never be found. */
function isAnchored(inner: string): boolean {
  return /^\^|(?<!\\)\$$/.test(inner);
}
