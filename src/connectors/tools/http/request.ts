/** Builds a request from a tool's arguments. Each value is encoded for its place, and can never leave it. */
import { LRUCache } from 'lru-cache';
import { PATH_PARAMETER, type HttpTarget } from '../../../config-repo/compile/http-target.ts';
import type { ToolRequest } from '../../../effects/effects.ts';
import { compileExpression, type Expression } from '../../../expressions/expression.ts';
import { printed, scopeOf, type Scope } from '../../../expressions/scope.ts';
import { isObject, writeJson, type Json, type JsonObject } from '../../../data/json.ts';
import { messageOf } from '../../../data/errors.ts';
import { notSent } from '../failures.ts';

export interface HttpRequest {
  url: URL;
  method: string;
  headers: Record<string, string>;
  body: string | undefined;
}

const expressions = new LRUCache<string, Expression>({
  max: 5000,
  memoMethod: (source) => compileExpression(source),
});

export function buildRequest(base: URL, target: HttpTarget, { args, writeKey }: ToolRequest): HttpRequest {
  const scope = scopeOf(args);
  const rest = Object.fromEntries(Object.entries(args).filter(([name]) => !target.placed.includes(name)));
  const sendsBody = target.body !== undefined || (target.method !== 'GET' && target.method !== 'DELETE');

  const url = new URL(base.origin + base.pathname.replace(/\/+$/, '') + pathOf(target, scope));
  const query = target.query ? filled(target.query, scope) : sendsBody ? {} : rest;
  for (const [name, value] of [...base.searchParams, ...pairsOf(query)]) url.searchParams.append(name, value);

  const content = target.body === undefined ? rest : filled(target.body, scope);
  const form = target.encoding === 'form';
  const own = Object.entries(filled(target.headers, scope) as JsonObject).map(
    ([name, value]) =>
      [
        name.toLowerCase(),
        headerValue(
          [value]
            .flat()
            .map((item) => printed(item))
            .join(', '),
        ),
      ] as const,
  );
  return {
    url,
    method: target.method,
    headers: {
      accept: 'application/json',
      ...(sendsBody && { 'content-type': form ? 'application/x-www-form-urlencoded' : 'application/json' }),
      ...Object.fromEntries(own),
      ...(writeKey && { 'idempotency-key': writeKey }),
    },
    body: !sendsBody ? undefined : form ? String(new URLSearchParams(fieldsOf(content))) : writeJson(content),
  };
}

function pathOf({ path }: HttpTarget, scope: Scope): string {
  return path.replace(PATH_PARAMETER, (_, source: string) => {
    const value = printed(filled(source, scope));
    // A URL reads "." and ".." as steps, however they are encoded.
    if (/^\.{0,2}$/.test(value))
      throw notSent('INVALID_ARGUMENTS', `The path needs a value for {${source}}.`);
    return encodeURIComponent(value.toWellFormed());
  });
}

/** A key whose expression has no value is left out. */
function filled(shape: Json, scope: Scope): Json {
  if (typeof shape === 'string') return valueOf(shape, scope);
  if (Array.isArray(shape)) return shape.map((item) => filled(item, scope));
  if (!isObject(shape)) return shape;
  const entries = Object.entries(shape).map(([key, inner]) => [key, filled(inner, scope)] as const);
  return Object.fromEntries(entries.filter(([key, value]) => value !== null || shape[key] === null));
}

function valueOf(source: string, scope: Scope): Json {
  try {
    return expressions.memo(source).evaluate(scope) ?? null;
  } catch (error) {
    throw notSent('INVALID_ARGUMENTS', `The request cannot be built: ${messageOf(error)}`);
  }
}

function pairsOf(values: Json): [string, string][] {
  return Object.entries(values as JsonObject).flatMap(([name, value]) =>
    [value].flat().flatMap((item): [string, string][] => (item === null ? [] : [[name, printed(item)]])),
  );
}

/** A form's nested values are named with brackets, as in `items[0][price]`. A plain list repeats its key. */
function fieldsOf(values: Json): [string, string][] {
  const nested = (name: string, value: Json): [string, string][] => {
    if (value === null) return [];
    if (typeof value !== 'object') return [[name, printed(value)]];
    return Object.entries(value).flatMap(([key, inner]) => nested(`${name}[${key}]`, inner));
  };
  return Object.entries(values as JsonObject).flatMap(([name, value]) =>
    Array.isArray(value) && value.every((item) => item === null || typeof item !== 'object')
      ? pairsOf({ [name]: value })
      : nested(name, value),
  );
}

/** A header carries printable ASCII only, so anything else is percent-encoded, and "%" with it. */
function headerValue(value: string): string {
  return value.toWellFormed().replace(/[^\x20-\x24\x26-\x7e]+/g, encodeURIComponent);
}
