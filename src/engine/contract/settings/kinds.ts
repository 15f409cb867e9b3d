/** The kinds of value that a setting takes. Each is stored as text, in `ce_config.config_value`. */
import { isObject, parseJson, writeJson, type Json } from '../../../data/json.ts';
import { compileRegex, type TextTest } from '../../../data/regex.ts';
import { compileTemplate, type Template } from '../../../expressions/templates/template.ts';

export interface Setting<T> {
  fallback: T;
  /** Throws, saying what it takes. */
  read(text: string): T;
}

function refuse(expected: string): never {
  throw new Error(`It must be ${expected}.`);
}

export function flag(fallback: boolean): Setting<boolean> {
  return {
    fallback,
    read: (text) =>
      /^(true|1|yes|on)$/i.test(text.trim()) ||
      (/^(false|0|no|off)$/i.test(text.trim()) ? false : refuse('true or false')),
  };
}

export function number(fallback: number, min: number, max: number): Setting<number> {
  return {
    fallback,
    read(text) {
      const value = text.trim() === '' ? NaN : Number(text);
      return value >= min && value <= max ? value : refuse(`a number from ${min} to ${max}`);
    },
  };
}

export function whole(fallback: number, min: number, max: number): Setting<number> {
  return {
    fallback,
    read(text) {
      const value = number(fallback, min, max).read(text);
      return Number.isInteger(value) ? value : refuse('a whole number');
    },
  };
}

export function oneOf<const T extends string>(fallback: NoInfer<T>, options: readonly T[]): Setting<T> {
  return {
    fallback,
    read: (text) =>
      options.find((option) => option === text.trim().toUpperCase()) ??
      refuse(`one of ${options.join(', ')}`),
  };
}

export function text<T>(fallback: T, read: (text: string) => T): Setting<T> {
  return { fallback, read };
}

/** A JSON array, or items between commas. */
export function itemsOf(text: string): string[] {
  const json = parseJson(text);
  const items = Array.isArray(json) ? json.map(String) : text.split(',');
  return items.map((item) => item.trim()).filter(Boolean);
}

export function list<T>(fallback: T[], read: (item: string) => T): Setting<T[]> {
  return { fallback, read: (text) => itemsOf(text).map(read) };
}

/** Keys are put in upper case, and lose the brackets that Spring wants around some. */
export function map<T>(
  read: (value: string) => T,
  readKey: (key: string) => string = String,
): Setting<Map<string, T>> {
  const asText = (value: Json): string => (typeof value === 'string' ? value : writeJson(value ?? []));
  return {
    fallback: new Map(),
    read(text) {
      const json = parseJson(text);
      if (!isObject(json)) refuse('a mapping');
      return new Map(
        Object.entries(json).map(([key, value]) => [
          readKey(
            key
              .trim()
              .replace(/^\[(.*)\]$/, '$1')
              .toUpperCase(),
          ),
          read(asText(value)),
        ]),
      );
    },
  };
}

export function template(fallback: string): Setting<Template> {
  return { fallback: compileTemplate(fallback), read: compileTemplate };
}

/** A pattern that must match the whole message. */
export function wholeText(): Setting<TextTest | undefined> {
  return { fallback: undefined, read: (pattern) => compileRegex(`^(?:${pattern.trim()})$`) };
}
