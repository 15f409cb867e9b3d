/** What stands in the place of a secret, wherever one would have been stored or shown. */
export const MASK = '[secret]';

export function masked(text: string, secrets: string[]): string {
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
}

/** What stands in the place of a sensitive value in the audit trail, the stream and the log of model calls. */
export const PRIVATE = '[private]';

/** What stands in the place of a card number that no slot was asking for. */
export const REDACTED = '[redacted]';

export type Span = [start: number, end: number];

/** The spans are in order of their starts. Those that overlap get one mask. */
export function replaceSpans(text: string, spans: Span[], maskOf: (span: Span) => string): string {
  let [result, at] = ['', 0];
  for (const span of spans) {
    const [start, end] = span;
    if (start >= at) result += text.slice(at, start) + maskOf(span);
    at = Math.max(at, end);
  }
  return result + text.slice(at);
}
