import { readJson, storable, writeJson } from '../../data/json.ts';

const REFUSED_ESCAPE = /\\u(0000|d[89a-f])/;

/** A value as a statement's parameter. NUL and lone surrogates show as escapes, so most values skip the copy. */
export function jsonText(value: unknown): string {
  const text = writeJson(value);
  return REFUSED_ESCAPE.test(text) ? writeJson(storable(readJson(text))) : text;
}

/** The end of a callback address, also where a tool has echoed it encoded. */
const SIGNED = /(callback(?:\/|%2F)[^/"]{1,640}?(?:\/|%2F)[0-9a-f]{32}(?:\/|%2F))[0-9a-f]{64}/g;

/** For what a user's app can read. With a callback's signature, the user could answer in the tool's place. */
export function shownJsonText(value: unknown): string {
  return jsonText(value).replace(SIGNED, '$1[secret]');
}
