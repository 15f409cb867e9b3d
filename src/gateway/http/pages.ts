import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import type { Page } from '../../client/paging.ts';
import { wholeNumber } from './query.ts';

export const paged = (cursor: string, size: number) =>
  z.object({
    after: wholeNumber().optional().describe(`The oldest entries after this ${cursor}. Default: the newest.`),
    before: wholeNumber().optional().describe(`Only entries before this ${cursor}`),
    limit: wholeNumber(1, size).optional().describe(`Default: ${size}`),
  });

/** The link is a query alone, so that it holds under whatever path a proxy gives the gateway. */
export function linked<Content>(
  { content, more }: Page<Content>,
  query: object,
  reply: FastifyReply,
): Content {
  if (more) {
    const next = new URLSearchParams({ ...query, ...more } as object as Record<string, string>);
    void reply.header('link', `<?${next}>; rel="${'after' in more ? 'next' : 'prev'}"`);
  }
  void reply.header('cache-control', 'no-store');
  return content;
}
