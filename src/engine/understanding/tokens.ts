export interface Token {
  /** A `code` mixes letters and digits; a `stop` ends a sentence and a `comma` a clause. */
  kind: 'word' | 'digits' | 'code' | 'email' | 'stop' | 'comma' | 'symbol';
  text: string;
  /** Lower case, without accents and apostrophes: the form in which words are compared. */
  key: string;
  start: number;
  end: number;
}

const TOKEN = new RegExp(
  [
    String.raw`([\p{L}\p{N}][\p{L}\p{N}._%+'-]{0,63}@[\p{L}\p{N}]+(?:[.-][\p{L}\p{N}]+)*)`,
    String.raw`((?:(?<![^\s\p{Sc}-])\.)?\p{Nd}+(?:[.,:/'’\u00a0\u202f-]\p{Nd}+)*)`,
    String.raw`([ap]\.m\b\.?|\p{L}[\p{L}\p{M}]*(?:['’‘´\x60"]\p{L}+)*(?:[-_]?\p{Nd}[\p{L}\p{Nd}]*(?:[-_/][\p{L}\p{Nd}]+)*)?)`,
    String.raw`[:;]-?[()/](?!\S)`,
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

/** Whether commas part several numbers, as in "1234,35000,24", and cannot be those of one. */
function isList(digits: string): boolean {
  return (
    digits.length < 200 &&
    /^\d+(,[1-9]\d*)+$/.test(digits) &&
    !/^\d+,\d{1,3}$|^\d{1,3}(,\d{2,3})*,\d{3}$/.test(digits)
  );
}

function pushList(tokens: Token[], digits: string, from: number): void {
  let start = from;
  for (const text of digits.split(/(,)/)) {
    tokens.push({
      kind: text === ',' ? 'comma' : 'digits',
      text,
      key: text,
      start,
      end: start + text.length,
    });
    start += text.length;
  }
}

/** Stops once it has more than `limit` tokens. */
export function tokenize(text: string, limit = Infinity): Token[] {
  const tokens: Token[] = [];
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match && tokens.length <= limit; match = TOKEN.exec(text)) {
    const { 0: typed, 1: email, 2: digits, 3: word, 4: stop, 5: comma } = match;
    if (digits && isList(digits)) {
      pushList(tokens, digits, match.index);
      continue;
    }
    if (word && /^[a-zA-Z]+$/.test(word)) {
      tokens.push({
        kind: 'word',
        text: word,
        key: word.toLowerCase(),
        start: match.index,
        end: TOKEN.lastIndex,
      });
      continue;
    }
    let kind: Token['kind'] = 'symbol';
    if (word) kind = /\p{Nd}/u.test(word) ? 'code' : 'word';
    else if (digits) kind = 'digits';
    else if (stop) kind = 'stop';
    else if (comma) kind = 'comma';
    else if (email) kind = 'email';
    const key = word
      ? keyOf(word).replaceAll('.', '')
      : /^[ -~]*$/.test(typed)
        ? typed
        : typed.normalize('NFKC');
    tokens.push({ kind, text: typed, key, start: match.index, end: match.index + typed.length });
  }
  return tokens;
}

/** Whether the token at `at` follows the one before it with no space. */
export function touches(tokens: Token[], at: number): boolean {
  return at > 0 && tokens[at]?.start === tokens[at - 1]?.end;
}

/** The words of an identifier or phrase: `checkInDate` and `check_in_date` both give check, in, date. */
export function nameWords(name: string): string[] {
  return tokenize(name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').replace(/[_.-]/g, ' ')).map(({ key }) => key);
}
