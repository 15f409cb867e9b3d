/** What stands in the place of a secret, wherever one would have been stored or shown. */
export const MASK = '[secret]';

export function masked(text: string, secrets: string[]): string {
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
}

/** What stands in the place of a sensitive value in the audit trail, the stream and the log of model calls. */
export const PRIVATE = '[private]';
