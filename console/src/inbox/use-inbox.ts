import useSWR from 'swr';
import { get, type Read } from '../api.ts';
import type { Approval, Delivery, Handoff, UnknownOutcome } from '../shapes.ts';

/** Of each kind. The oldest come first, so the rest move up as these are dealt with. */
export const MOST_SHOWN = 50;
const REFRESH_MS = 4000;

export interface Waiting {
  approvals: Approval[];
  handoffs: Handoff[];
  outcomes: UnknownOutcome[];
  deliveries: Delivery[];
}

async function readInbox(conversationId: string | undefined): Promise<Waiting> {
  const list = <T>(name: string): Promise<T[]> =>
    get(`admin/${name}`, { conversationId, limit: MOST_SHOWN + 1 });
  const [approvals, handoffs, outcomes, deliveries] = await Promise.all([
    list<Approval>('approvals'),
    list<Handoff>('handoffs'),
    list<UnknownOutcome>('outcomes'),
    list<Delivery>('deliveries'),
  ]);
  return { approvals, handoffs, outcomes, deliveries };
}

export function countOf(...lists: unknown[][]): string {
  const shown = lists.reduce((sum, { length }) => sum + Math.min(length, MOST_SHOWN), 0);
  return shown === 0 ? '' : `${shown}${lists.some(({ length }) => length > MOST_SHOWN) ? '+' : ''}`;
}

/** `count` is empty while nothing waits. */
export function useInbox(conversationId?: string): { read: Read<Waiting>; count: string } {
  const read = useSWR<Waiting, Error>(['inbox', conversationId], () => readInbox(conversationId), {
    refreshInterval: REFRESH_MS,
    dedupingInterval: 200,
  });
  return { read, count: countOf(...(Object.values(read.data ?? {}) as unknown[][])) };
}
