import { LRUCache } from 'lru-cache';
import { writeJson } from './json.ts';

const formats = new LRUCache<string, object>({ max: 500 });

/** An `Intl` format, kept for the next use, since building one costs far more than using it. */
export function intl<Options, Format extends object>(
  Kind: new (locale: string, options: Options) => Format,
  locale: string | undefined,
  options: Options,
): Format {
  const key = Kind.name + locale + writeJson(options);
  if (!formats.has(key)) formats.set(key, new Kind(locale ?? 'en-US', options));
  return formats.get(key) as Format;
}
