/** Authors' regular expressions. RE2 runs in linear time, so no message can make one hang. */
import { LRUCache } from 'lru-cache';
import { RE2JS } from 're2js';
import { messageOf } from './errors.ts';

export type TextTest = (text: string) => boolean;

const FLAGS = RE2JS.CASE_INSENSITIVE;

/** Words, anchors and alternatives cannot be malformed, so such a pattern is compiled only when it is used. */
const PLAIN = /^(?:[\w |^$',-]|\\[bdsw]){0,500}$/;

/** Finds the pattern anywhere in a text. */
export function compileRegex(pattern: string, flags: number = FLAGS): TextTest {
  try {
    let regex = PLAIN.test(pattern) ? undefined : RE2JS.compile(pattern, flags);
    return (text) => (regex ??= RE2JS.compile(pattern, flags)).test(text);
  } catch (error) {
    const cause = /\(\?<?[=!]|\\[1-9]/.test(pattern)
      ? 'lookahead, lookbehind and back-references are not supported'
      : messageOf(error).replace('error parsing regexp: ', '');
    throw new Error(`${pattern} is not a usable regular expression: ${cause}.`, { cause: error });
  }
}

const compiled = new LRUCache<string, RE2JS>({
  max: 200,
  memoMethod: (pattern) => RE2JS.compile(pattern, FLAGS),
});

/** The first match in the text, or its first group if the pattern has one. */
export function firstMatch(pattern: string, text: string): string | null {
  const matcher = compiled.memo(pattern).matcher(text);
  return matcher.find() ? matcher.group(Math.min(matcher.groupCount(), 1)) : null;
}

export function quoteRegex(text: string): string {
  return RE2JS.quote(text);
}
