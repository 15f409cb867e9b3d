/** What stands in the place of a secret, wherever one would have been stored or shown. */
export const MASK = '[secret]';

export function masked(text: string, secrets: string[]): string {
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
}
