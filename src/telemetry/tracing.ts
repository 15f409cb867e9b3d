/** The W3C trace context of the work in hand, if it is traced. */
export function currentTraceparent(): string | null {
  return null;
}
