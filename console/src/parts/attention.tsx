import type { ReactNode } from 'react';
import type { ConversationSummary } from '../shapes.ts';
import { hrefOf, Link } from '../shell/router.tsx';

export const ATTENTION = { approval: 'Approval', handoff: 'Hand-off', unknown: 'Unknown outcome' };

export function Attention({ of }: { of: ConversationSummary }): ReactNode {
  return of.attention.map((kind) => (
    <Link key={kind} className="tag warn" href={hrefOf('inbox', { id: of.conversationId })}>
      {ATTENTION[kind]}
    </Link>
  ));
}
