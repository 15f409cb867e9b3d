import { useRef, useState, type ReactNode } from 'react';
import { ApprovalItem } from '../inbox/approval.tsx';
import { DeliveryItem } from '../inbox/delivery.tsx';
import { HandoffItem } from '../inbox/handoff.tsx';
import type { Done } from '../inbox/item.tsx';
import { OutcomeItem } from '../inbox/outcome.tsx';
import { countOf, MOST_SHOWN, useInbox } from '../inbox/use-inbox.ts';
import { PageHead } from '../parts/page-head.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { hrefOf, Link, useRoute } from '../shell/router.tsx';

/** An action takes effect in a turn of its own, a moment after it is accepted. */
const TURN_MS = 600;

export function Inbox(): ReactNode {
  const { id } = useRoute().params;
  const { read, count } = useInbox(id);
  const [said, setSaid] = useState('');
  const [open, setOpen] = useState<string>();
  const notice = useRef<HTMLParagraphElement>(null);
  const done: Done = (text, gone) => {
    setSaid(text);
    void read.mutate();
    setTimeout(() => void read.mutate(), TURN_MS);
    // After the dialog has closed: it gives the focus back to a button that is about to go.
    if (gone) setTimeout(() => notice.current?.focus());
  };

  return (
    <div className="page narrow">
      <PageHead title="Inbox" about={id ? `What waits in ${id}.` : 'What waits for a person, oldest first.'}>
        {id && (
          <Link className="button" href={hrefOf('inbox')}>
            Show all
          </Link>
        )}
      </PageHead>
      <p role="status" className="notice" ref={notice} tabIndex={-1}>
        {said || null}
      </p>
      <Loaded read={read}>
        {({ approvals, handoffs, outcomes, deliveries }) => (
          <>
            {!count && (
              <div className="card">
                <Empty title="Nothing is waiting">
                  Approvals, hand-offs, unknown outcomes and stuck deliveries appear here.
                </Empty>
              </div>
            )}
            <Group title="Approvals" items={approvals}>
              {(item) => (
                <ApprovalItem key={`${item.conversationId} ${item.approvalId}`} item={item} done={done} />
              )}
            </Group>
            <Group title="Hand-offs" items={handoffs}>
              {(item) => (
                <HandoffItem
                  key={item.conversationId}
                  item={item}
                  done={done}
                  open={open === item.conversationId}
                  toggle={() => setOpen(open === item.conversationId ? undefined : item.conversationId)}
                />
              )}
            </Group>
            <Group title="Unknown outcomes" items={outcomes}>
              {(item) => (
                <OutcomeItem key={`${item.conversationId} ${item.writeKey}`} item={item} done={done} />
              )}
            </Group>
            <Group title="Stuck deliveries" items={deliveries}>
              {(item) => <DeliveryItem key={`${item.conversationId} ${item.turn}`} item={item} done={done} />}
            </Group>
          </>
        )}
      </Loaded>
    </div>
  );
}

function Group<T>({
  title,
  items,
  children,
}: {
  title: string;
  items: T[];
  children: (item: T) => ReactNode;
}): ReactNode {
  if (items.length === 0) return null;
  return (
    <section className="stack" aria-label={title}>
      <h2>
        {title} <span className="tag">{countOf(items)}</span>
      </h2>
      {items.slice(0, MOST_SHOWN).map(children)}
      {items.length > MOST_SHOWN && (
        <p className="muted">More are waiting, and move up as these are dealt with.</p>
      )}
    </section>
  );
}
