import { useEffect, useState, type ReactNode } from 'react';
import { conversations, newId, useRead } from '../api.ts';
import { Composer, type Draft } from '../chat/composer.tsx';
import { Messages } from '../chat/messages.tsx';
import { newConversationId, remember, remembered } from '../chat/playground-memory.ts';
import { Standing, useDetail } from '../chat/standing.tsx';
import { lastAnswered, useTranscript } from '../chat/transcript-store.ts';
import { PageHead } from '../parts/page-head.tsx';
import { Empty, Loaded, Problem } from '../parts/states.tsx';
import { useAction } from '../parts/use-action.ts';
import type { Overview } from '../shapes.ts';
import { hrefOf, Link } from '../shell/router.tsx';
import { TurnTrace } from '../trace/turn-trace.tsx';

type Outgoing = Draft & { messageId: string; inReplyTo: number };

export function Playground(): ReactNode {
  const [id, setId] = useState(() => remembered()?.id ?? newConversationId());
  return <Chat key={id} id={id} restart={() => setId(newConversationId())} />;
}

function Chat({ id, restart }: { id: string; restart: () => void }): ReactNode {
  const [transcript, store] = useTranscript(id);
  const [outgoing, setOutgoing] = useState<Outgoing>();
  const [chosen, setChosen] = useState<number>();
  const last = lastAnswered(transcript);
  const detail = useDetail(id, last?.turn);
  const { intent, state, version = null } = detail.data ?? {};
  useEffect(
    () => remember({ id, place: intent && state ? { intent, state, version } : undefined }),
    [id, intent, state, version],
  );

  // A second try carries the same messageId, so it cannot become a second turn.
  const delivery = useAction(async (next: Outgoing) => {
    const { secret, ...message } = next;
    setOutgoing(next);
    setChosen(undefined);
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    await conversations.send({ ...message, conversationId: id, timeZone });
    store.recover();
    await store.refresh();
    setOutgoing(undefined);
  });
  const send = (draft: Draft): void =>
    delivery.run({ ...draft, messageId: newId(), inReplyTo: last?.turn ?? 0 });
  const sending =
    outgoing && !transcript.entries?.some(({ messageId }) => messageId === outgoing.messageId)
      ? { text: outgoing.secret ? '••••••' : outgoing.message, failed: !!delivery.error }
      : undefined;
  const turn = chosen ?? last?.turn;

  return (
    <div className="page fill">
      <PageHead title="Playground" about="Talk to the active version. Its tools are really called.">
        {last && (
          <Link className="button" href={hrefOf('conversations', { id })}>
            Open in Conversations
          </Link>
        )}
        <button onClick={restart}>New conversation</button>
      </PageHead>
      <div className="split">
        <section className="card chat" aria-label="Chat">
          <Messages
            {...{ transcript, store, sending }}
            empty={<Starters send={send} />}
            chosen={turn}
            choose={setChosen}
          />
          <Problem error={delivery.error} retry={() => outgoing && delivery.run(outgoing)} />
          <Composer reply={last?.reply} busy={delivery.busy} send={send} />
        </section>
        <aside className="card panel" aria-label="Slots and trace">
          {turn === undefined ? (
            <Empty title="No turn yet">
              The slots and each turn’s steps, rules, tool calls and prompts appear here.
            </Empty>
          ) : (
            <>
              <Loaded read={detail}>{(data) => <Standing detail={data} />}</Loaded>
              <TurnTrace id={id} turn={turn} answered={turn <= (last?.turn ?? 0)} />
            </>
          )}
        </aside>
      </div>
    </div>
  );
}

const MOST_STARTERS = 12;

function Starters({ send }: { send: (draft: Draft) => void }): ReactNode {
  return (
    <Loaded read={useRead<Overview>('admin/overview')}>
      {({ activeVersion, intents }) => {
        if (activeVersion === null)
          return <Empty title="Nothing is published">Publish a pack with “turnkeep config apply”.</Empty>;
        const starters = intents.filter(({ starter }) => starter).slice(0, MOST_STARTERS);
        return (
          <div className="starters" role="group" aria-label="Starters">
            <h2>Start a conversation</h2>
            <p className="muted">Type a message{starters.length > 0 && ', or try one of these'}.</p>
            <div>
              {starters.map(({ code, starter }) => (
                <button key={code} onClick={() => send({ message: starter! })}>
                  {starter}
                  <small>{code}</small>
                </button>
              ))}
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}
