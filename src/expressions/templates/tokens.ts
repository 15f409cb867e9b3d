export type Token =
  | { kind: 'text'; text: string }
  /** Only in `{{ }}` must a plain path exist. */
  | { kind: 'value'; source: string; required: boolean }
  | { kind: 'if'; source: string }
  | { kind: 'each'; source: string; item: string }
  | { kind: 'else' | '/if' | '/each' };

const CLOSERS: Record<string, string> = { '{{': '}}', '[[${': '}]]', '[(${': '})]', '[${': '}]', '#{': '}' };

/** Splits a template at `{{x}}` and at ConvEngine's forms `#{x}`, `[${x}]`, `[[${x}]]` and `[(${x})]`. */
export function tokensOf(source: string): Token[] {
  const tokens: Token[] = [];
  // "#{{id}}" is a hash sign before a value.
  const opener = /\{\{|\[\[\$\{|\[\(\$\{|\[\$\{|#\{(?!\{)|\[#\s*th:/g;
  let from = 0;
  for (let open = opener.exec(source); open; open = opener.exec(source)) {
    const closer = CLOSERS[open[0]];
    if (!closer)
      throw new Error('[# th:...] blocks are not supported. Use {{#if x}} or {{#each list as item}}.');
    const end = closingAt(source, opener.lastIndex, closer);
    if (end < 0) throw new Error(`The template opens ${open[0]} and never closes it with ${closer}.`);
    tokens.push({ kind: 'text', text: source.slice(from, open.index) });
    tokens.push(tagOf(source.slice(opener.lastIndex, end).trim(), open[0] === '{{'));
    opener.lastIndex = from = end + closer.length;
  }
  return [...tokens, { kind: 'text', text: source.slice(from) }];
}

/** A closer inside a quoted text does not count. */
function closingAt(source: string, from: number, closer: string): number {
  let quote = '';
  for (let at = from; at < source.length; at++) {
    const char = source[at]!;
    if (quote) {
      if (char === '\\') at++;
      else if (char === quote) quote = '';
    } else if (source.startsWith(closer, at)) return at;
    else if (char === "'" || char === '"') quote = char;
  }
  return -1;
}

function tagOf(source: string, braces: boolean): Token {
  if (!braces) return { kind: 'value', source, required: false };
  if (source === 'else' || source === '/if' || source === '/each') return { kind: source };
  if (/^#if\s/.test(source)) return { kind: 'if', source: source.slice(4) };
  if (!source.startsWith('#')) return { kind: 'value', source, required: true };
  const each = /^#each\s+(.+?)\s+as\s+(\w+)$/s.exec(source);
  if (!each) throw new Error(`{{${source}}} is neither {{#if condition}} nor {{#each list as item}}.`);
  return { kind: 'each', source: each[1]!, item: each[2]! };
}
