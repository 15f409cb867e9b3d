import { closest, distance } from 'fastest-levenshtein';

export interface Finding {
  severity: 'error' | 'warning';
  code: string;
  table: string | null;
  /** The row's key. */
  row: string | number | null;
  message: string;
  /** `file:line`, or the file alone. */
  place?: string;
}

/** Where each row was written, by `table:key`, and some parts of rows, by `partKey`. */
export type Origins = Record<string, string>;

/** The key in `Origins` of one slot or text of a row that a flow made. */
export function partKey(table: string, row: string | number, part: string): string {
  return `${table}:${row} ${part}`;
}

export function formatFinding({ severity, table, row, message, place }: Finding): string {
  const subject = [table, row].filter((part) => part !== null).join(' ');
  return [place, severity === 'warning' && 'warning:', subject && `${subject}:`, message]
    .filter(Boolean)
    .join('  ');
}

export class ConfigError extends Error {
  constructor(readonly findings: Finding[]) {
    super(findings.map(formatFinding).join('\n'));
  }
}

export function throwIfErrors(findings: Finding[]): void {
  const errors = findings.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) throw new ConfigError(errors);
}

/** A mistake in one row or file, with the code that its finding gets. */
export class Mistake extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** " Did you mean X?" if one of the known names is near, and otherwise a short list of them. */
export function suggest(given: string, known: readonly string[]): string {
  if (known.length === 0) return '';
  const lowered = known.map((name) => name.toLowerCase());
  const nearest = closest(given.toLowerCase(), lowered);
  if (distance(given.toLowerCase(), nearest) <= Math.max(2, given.length / 3)) {
    return ` Did you mean ${known[lowered.indexOf(nearest)]}?`;
  }
  return known.length <= 24 ? ` It can be ${known.join(', ')}.` : '';
}

/** The known name of which this one is likely a slip. Names that differ in their digits are meant to differ. */
export function nearest(given: string, known: readonly string[]): string | undefined {
  const digits = (name: string): string => name.replace(/\D/g, '');
  const apart = (name: string): number => distance(given.toLowerCase(), name.toLowerCase());
  const limit = given.length < 6 ? 1 : 2;
  const near = known.filter(
    (name) => name !== given && apart(name) <= limit && digits(name) === digits(given),
  );
  return near.sort((a, b) => apart(a) - apart(b))[0];
}
