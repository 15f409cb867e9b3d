/** The kinds of value that several tables share. */
import type { Validator } from '../../engine/index.ts';
import { compileJsonPath, type JsonPath } from '../../expressions/json-path.ts';
import { compileSchema } from '../../data/json-schema.ts';
import { isObject, type Json, type JsonObject } from '../../data/json.ts';
import { compileRegex, quoteRegex, type TextTest } from '../../data/regex.ts';
import { compileTemplate, type Template } from '../../expressions/templates/template.ts';
import { localized } from '../../expressions/templates/localized.ts';
import type { Text } from './plan-shape.ts';
import { Mistake } from '../findings.ts';
import { inColumn, oneOf } from './compiler.ts';

export function template(column: string, source: string, format: 'text' | 'json' = 'text'): Template {
  return inColumn(column, 'BAD_TEMPLATE', () => compileTemplate(source, format));
}

/** A text as its locales and their sources. */
export function variantsOf(text: Text): { locale: string | null; source: string }[] {
  const entries = Object.entries(typeof text === 'string' ? { default: text } : text);
  return entries.map(([locale, source]) => ({
    locale: locale.toLowerCase() === 'default' ? null : locale,
    source: source.trim(),
  }));
}

export function localizedTemplate(column: string, text: Text): Template {
  return localized(
    variantsOf(text).map(({ locale, source }) => ({ locale, template: template(column, source) })),
  );
}

export function jsonPath(column: string, source: string): JsonPath {
  return inColumn(column, 'BAD_JSON_PATH', () => compileJsonPath(source));
}

export function jsonSchema(column: string, definition: Json): { definition: JsonObject; check: Validator } {
  if (!isObject(definition))
    throw new Mistake('BAD_SCHEMA', `${column} must be a JSON Schema, which is an object.`);
  return { definition, check: inColumn(column, 'BAD_SCHEMA', () => compileSchema(definition)) };
}

/** Each way of matching text, as a regular expression. A space at the edge of a phrase means a word's edge. */
export function regexSource(type: string, pattern: string): string {
  const trimmed = pattern.trim();
  const [before, after] = [/^\s+\w/, /\w\s+$/].map((edge) => (edge.test(pattern) ? '\\b' : ''));
  return {
    REGEX: trimmed,
    CONTAINS: before + quoteRegex(trimmed) + after,
    STARTS_WITH: `^\\s*${quoteRegex(trimmed)}${after}`,
    EXACT: `^\\s*${quoteRegex(trimmed)}\\s*$`,
  }[oneOf('rule_type', type, ['REGEX', 'CONTAINS', 'STARTS_WITH', 'EXACT'])];
}

export function textPattern(
  column: string,
  type: string,
  pattern: string,
): { source: string; matches: TextTest } {
  const [source, trimmed] = [regexSource(type, pattern), pattern.trim()];
  if (trimmed === '' && type !== 'EXACT')
    throw new Mistake('BAD_REGEX', `${column} is blank, and would match every message.`);
  if (type === 'REGEX') refuseDoubledBackslashes(column, trimmed);
  return { source, matches: inColumn(column, 'BAD_REGEX', () => compileRegex(source)) };
}

export function refuseDoubledBackslashes(column: string, pattern: string): void {
  const [doubled] = /(?<!\\)\\\\[bBdDsSwW]/.exec(pattern) ?? [];
  if (!doubled) return;
  throw new Mistake(
    'DOUBLED_BACKSLASH',
    `${column} has ${doubled}, which looks for a backslash in the message. Write ${doubled.slice(1)}: a plain SQL or YAML string needs no doubling.`,
  );
}
