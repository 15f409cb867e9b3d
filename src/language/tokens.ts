export interface Token {
  /** A `code` mixes letters and digits; a `stop` ends a sentence and a `comma` a clause. */
  kind: 'word' | 'digits' | 'code' | 'email' | 'stop' | 'comma' | 'symbol';
  /** As typed. It is empty for the second word of a contraction. */
  text: string;
  /** The form in which words are compared: lower case, without accents and apostrophes, in Western digits. */
  key: string;
  start: number;
  end: number;
  /** A hyphen joins this word to the token before it. That hyphen is no token. */
  hyphenated: boolean;
}

/** The words that a contraction stands for, given its key and whether it was typed with an apostrophe. */
export type Expand = (key: string, apostrophe: boolean) => string[] | undefined;

const TOKEN = new RegExp(
  [
    String.raw`([\p{L}\p{N}][\p{L}\p{N}._%+'-]{0,63}@[\p{L}\p{N}]+(?:[.-][\p{L}\p{N}]+)*)`,
    String.raw`((?:(?<![^\s\p{Sc}-])\.)?\p{Nd}+(?:[.,:/'’٫٬\u00a0\u202f-]\p{Nd}+)*)`,
    String.raw`([ap]\.m\b\.?|\p{L}[\p{L}\p{M}]*(?:['’‘´\x60"]\p{L}+)*(?:[-_]?\p{Nd}[\p{L}\p{Nd}]*(?:[-_/][\p{L}\p{Nd}]+)*)?)`,
    String.raw`([:;]-?[()/](?!\S))`,
    String.raw`([.!?…。！？\n]+)`,
    String.raw`([,;，、])`,
    // Quotes, emphasis, joiners and skin tones change no meaning.
    String.raw`[^\s"'‘’“”„«»*_\x60\p{Cf}\p{Variation_Selector}\p{Emoji_Modifier}]`,
  ].join('|'),
  'giu',
);

export function keyOf(text: string): string {
  const lower = text.toLowerCase();
  if (/^[a-z0-9]*$/.test(lower)) return lower;
  return lower.normalize('NFKD').replace(/[\u0300-\u036f'’‘´`"]/g, '');
}

/** Unicode lays each script's digits out from zero to nine, and some scripts side by side. */
function westernDigit(digit: string): string {
  const point = digit.codePointAt(0)!;
  let first = point;
  while (/\p{Nd}/u.test(String.fromCodePoint(first - 1))) first--;
  return String((point - first) % 10);
}

function plainKey(typed: string): string {
  if (/^[ -~]*$/.test(typed)) return typed;
  return typed
    .normalize('NFKC')
    .replace(/[^\P{Nd}0-9]/gu, westernDigit)
    .replaceAll('٫', '.')
    .replaceAll('٬', ',');
}

/** Whether commas part several numbers, as in "1234,35000,24", and cannot be those of one. */
function isList(digits: string): boolean {
  return (
    digits.length < 200 &&
    /^\d+(,[1-9]\d*)+$/.test(digits) &&
    !/^\d+,\d{1,3}$|^\d{1,3}(,\d{2,3})*,\d{3}$/.test(digits)
  );
}

/** Stops once it has more than `limit` tokens. */
export function tokenize(text: string, limit = Infinity, expand?: Expand): Token[] {
  const tokens: Token[] = [];
  let [start, hyphenated] = [0, false];
  const push = (kind: Token['kind'], typed: string, key: string): void => {
    tokens.push({ kind, text: typed, key, start, end: (start += typed.length), hyphenated });
    hyphenated = false;
  };
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match && tokens.length <= limit; match = TOKEN.exec(text)) {
    const { 0: typed, 1: email, 2: digits, 3: word, 4: emoticon, 5: stop, 6: comma } = match;
    start = match.index;
    if (word) {
      const plain = /^[a-zA-Z]+$/.test(word);
      const key = plain ? word.toLowerCase() : keyOf(word).replaceAll('.', '');
      const parts = expand?.(key, !plain);
      if (parts) parts.forEach((part, index) => push('word', index ? '' : word, part));
      else push(!plain && /\p{Nd}/u.test(word) ? 'code' : 'word', word, key);
    } else if (digits && isList(digits)) {
      for (const part of digits.split(/(,)/)) push(part === ',' ? 'comma' : 'digits', part, part);
    } else if (emoticon) {
      push('symbol', typed, typed.endsWith(')') ? '🙂' : '🙁');
    } else if (typed === '-' && /^[\p{L}\p{N}]-\p{L}/u.test(text.slice(start - 1, start + 2))) {
      hyphenated = true;
    } else {
      push(
        digits ? 'digits' : stop ? 'stop' : comma ? 'comma' : email ? 'email' : 'symbol',
        typed,
        plainKey(typed),
      );
    }
  }
  return tokens;
}

/** Whether the token at `at` follows the one before it with no space. */
export function touches(tokens: Token[], at: number): boolean {
  const token = tokens[at];
  return token !== undefined && (token.hyphenated || token.start === tokens[at - 1]?.end);
}

/** Whether the token is made of letters or digits. */
export function isSolid(token: Token | undefined): boolean {
  return token?.kind === 'word' || token?.kind === 'digits' || token?.kind === 'code';
}

/** The words of an identifier or phrase: `checkInDate` and `check_in_date` both give check, in, date. */
export function nameWords(name: string): string[] {
  return tokenize(spaced(name)).map(({ key }) => key);
}

/** An identifier with spaces between its words. */
export function spaced(name: string): string {
  return name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').replace(/[_.-]+/g, ' ');
}
