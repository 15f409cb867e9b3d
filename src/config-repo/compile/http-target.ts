import { z } from 'zod';
import { compileExpression } from '../../expressions/expression.ts';
import { isObject, type Json } from '../../data/json.ts';
import type { Settings } from '../../engine/index.ts';
import { anyNumber, mapping, parseShape } from '../shape.ts';
import type { RowOf } from '../rows/tables.ts';
import type { DescribedTarget } from './target.ts';

/** Set by the call itself or by the connection. */
const RESERVED_HEADER =
  /^(host|authorization|cookie|idempotency-key|content-length|transfer-encoding|connection|upgrade|expect|proxy-.*)$/i;
const expression = z.union([z.string(), anyNumber, z.boolean()]).transform(String);

const requestSchema = z.preprocess(
  (given) => {
    const [, method, path] = (typeof given === 'string' && /^\s*(\S+)\s+(\S+)\s*$/.exec(given)) || [];
    return method ? { method, path } : given;
  },
  mapping({
    method: z
      .string()
      .trim()
      .toUpperCase()
      .pipe(z.enum(['GET', 'POST', 'PUT', 'PATCH', 'DELETE']))
      .default('GET'),
    path: z
      .string()
      .trim()
      .regex(/^\/[^#\\\s]*$/, 'it must start with / and have no space, # or \\'),
    query: z.record(z.string(), expression).optional(),
    headers: z
      .record(z.string().regex(/^[\w-]+$/), expression)
      .refine(
        (headers) => !Object.keys(headers).some((name) => RESERVED_HEADER.test(name)),
        'a row cannot set Host, Authorization or the like',
      )
      .default({}),
    /** Each text in it is an expression. */
    body: z.custom<Json>().optional(),
    encoding: z
      .string()
      .toLowerCase()
      .pipe(z.enum(['json', 'form']))
      .default('json'),
  }),
);

export interface Breaker {
  /** How many failures in a row open it. */
  threshold: number;
  openMs: number;
}

export type HttpTarget = z.output<typeof requestSchema> & {
  type: 'http';
  connection: string;
  /** The arguments that the request names. The others go in the query or the body, unless that is given. */
  placed: string[];
  retryStatuses: number[];
  breaker: Breaker | null;
};

export const PATH_PARAMETER = /\{([^{}]+)\}/g;

export function describeHttp(tool: RowOf<'ce_mcp_tool'>, settings: Settings): DescribedTarget {
  const request = parseShape(requestSchema, tool.request, 'request');
  if (!tool.connection) throw new Error('an HTTP tool must name its connection.');
  if (request.method === 'GET' && request.body !== undefined) throw new Error('a GET has no body.');
  if (request.encoding === 'form' && request.body !== undefined && !isObject(request.body))
    throw new Error("a form's body must be a mapping.");
  const inPath = [...request.path.matchAll(PATH_PARAMETER)].map(([, source]) => source!);
  const sources = textsIn([inPath, request.query ?? {}, request.headers, request.body ?? null]);
  const placed = [
    ...new Set(sources.flatMap((source) => compileExpression(source).paths.map(([name]) => name!))),
  ];
  const setting = <Name extends Default>(name: Name) => settings[`convengine.mcp.http-api.defaults.${name}`];
  const breaker = { threshold: setting('circuit-failure-threshold'), openMs: setting('circuit-open-ms') };
  return {
    target: {
      ...request,
      type: 'http',
      connection: tool.connection,
      placed,
      retryStatuses: setting('retry-status-codes'),
      breaker: setting('circuit-breaker-enabled') ? breaker : null,
    },
    params: placed,
    readOnly: request.method === 'GET',
  };
}

type Default =
  'retry-status-codes' | 'circuit-breaker-enabled' | 'circuit-failure-threshold' | 'circuit-open-ms';

function textsIn(value: Json): string[] {
  if (typeof value === 'string') return [value];
  return Array.isArray(value) || isObject(value) ? Object.values(value).flatMap(textsIn) : [];
}
