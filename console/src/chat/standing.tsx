import type { ReactNode } from 'react';
import { useRead, type Read } from '../api.ts';
import { Attention } from '../parts/attention.tsx';
import { Values } from '../parts/values.tsx';
import type { ConversationDetail } from '../shapes.ts';
import { hrefOf, Link } from '../shell/router.tsx';

/** Read again after each turn. With no `turn` it reads nothing, since the conversation may not exist. */
export function useDetail(id: string, turn: number | undefined): Read<ConversationDetail> {
  const path = turn === undefined ? null : `admin/conversations/${encodeURIComponent(id)}`;
  return useRead(path, {}, { revision: turn, keepPreviousData: true, revalidateOnFocus: false });
}

/** Where a conversation stands now, and its slots. */
export function Standing({ detail }: { detail: ConversationDetail }): ReactNode {
  const { intent, state, version, awaiting, slots } = detail;
  return (
    <section className="panel-part" aria-label="Slots">
      <div className="row between">
        <div className="row">
          <span className="tag">{intent}</span>
          <span className="tag accent">{state}</span>
          <Attention of={detail} />
          {awaiting !== 'nothing' && detail.attention.length === 0 && (
            <span className="muted">awaits {awaiting}</span>
          )}
        </div>
        {intent !== 'UNKNOWN' && <Link href={hrefOf('flow', { intent, state, version })}>Show in flow</Link>}
      </div>
      <h2>Slots</h2>
      <Values of={slots} none="None is filled." />
    </section>
  );
}
