/** Cuts a script where psql would, so that each row and each error has its line. PostgreSQL does the parsing. */

export interface Statement {
  /** With any schema taken off the `ce_*` tables. Its line breaks are as written. */
  text: string;
  line: number;
  /** The line of each row that follows its VALUES. */
  rowLines: number[];
}

const TOKEN = new RegExp(
  [
    /(?<skipped>--.*|\/\*[^]*?\*\/|\s+)/,
    /(?<command>\\.*)/,
    /(?<schema>(?:\w+|"\w+")\.(?="?ce_))/,
    /e'[^'\\]*(?:(?:\\[^]|'')[^'\\]*)*'|'[^']*'|"[^"]*"|(?<tag>\$\w*\$)[^]*?\k<tag>/,
    /\w+|[^]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);

export function statementsOf(script: string): Statement[] {
  const statements: Statement[] = [];
  let open: Statement | undefined;
  let [line, depth, previous] = [1, 0, ''];
  for (const { 0: token, groups = {} } of script.matchAll(TOKEN)) {
    if (groups.command) statements.push({ text: token, line, rowLines: [] });
    else if (token === ';' && depth <= 0) [open, depth] = [undefined, 0];
    else if (groups.skipped && open) open.text += token;
    else if (!groups.skipped && !groups.schema) {
      if (!open) statements.push((open = { text: '', line, rowLines: [] }));
      if (token === '(' && depth++ === 0 && /^(values|,)$/i.test(previous)) open.rowLines.push(line);
      if (token === ')') depth--;
      open.text += previous = token;
    }
    if (token.includes('\n')) line += token.split('\n').length - 1;
  }
  return statements;
}
