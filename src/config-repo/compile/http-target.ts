import { z } from 'zod';
import { mapping, parseShape } from '../shape.ts';
import type { RowOf } from '../tables.ts';
import type { Settings } from '../../engine/settings/settings.ts';
import type { DescribedTarget } from './target.ts';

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
      .regex(/^\/[^?#\\]*$/, 'it must start with / and have no query'),
  }),
);

export type HttpTarget = z.output<typeof requestSchema> & {
  type: 'http';
  connection: string;
  retryStatuses: number[];
};

export const PATH_PARAMETER = /\{(\w+)\}/g;

export function describeHttp(tool: RowOf<'ce_mcp_tool'>, settings: Settings): DescribedTarget {
  const request = parseShape(requestSchema, tool.request, 'request');
  if (!tool.connection) throw new Error('an HTTP tool must name its connection.');
  const retryStatuses = settings['convengine.mcp.http-api.defaults.retry-status-codes'];
  return {
    target: { type: 'http', connection: tool.connection, retryStatuses, ...request },
    params: [...request.path.matchAll(PATH_PARAMETER)].map(([, name]) => name!),
    readOnly: request.method === 'GET',
  };
}
