import type { ReactNode } from 'react';
import { Loading, Problem } from '../parts/states.tsx';
import { pretty } from '../parts/values.tsx';
import { When } from '../parts/when.tsx';
import type { HistoryEntry } from '../shapes.ts';
import type { Transcript, TranscriptStore } from './transcript-store.ts';

const EVENTS: Record<string, string> = {
  callback: 'A tool answered',
  timer: 'A timer ran out',
  settled: 'An operator settled the write',
  approval: 'An operator decided',
};

interface Props {
  transcript: Transcript;
  store: TranscriptStore;
  /** Shown while there are no messages. */
  empty: ReactNode;
  /** A message that is on its way, and not yet in the history. */
  sending?: { text: string; failed: boolean };
  chosen?: number;
  choose?: (turn: number) => void;
}

export function Messages({ transcript, store, empty, sending, chosen, choose }: Props): ReactNode {
  const { entries, hasEarlier, progress, error } = transcript;
  const last = entries?.at(-1);
  const working = sending ? !sending.failed : last?.reply === null;
  const answered = entries?.findLast(({ reply }) => reply)?.turn ?? 0;
  return (
    <>
      <Problem error={error} retry={() => store.recover()} />
      <div className="messages" tabIndex={0} role="region" aria-label="Transcript">
        <div>
          {!entries && !error && <Loading />}
          {entries?.length === 0 && !sending && empty}
          {hasEarlier && (
            <button className="small earlier" onClick={() => void store.readEarlier()}>
              Show earlier turns
            </button>
          )}
          {entries && (
            <div role="log">
              {entries.map((entry) => (
                <Exchange key={entry.turn} entry={entry} chosen={entry.turn === chosen} choose={choose} />
              ))}
            </div>
          )}
          {sending && <Bubble from="user" text={sending.text} />}
          <p className="progress" role="status">
            {working && (
              <>
                <span className="spinner" />{' '}
                {progress && progress.turn > answered ? progress.text : 'Working…'}
              </>
            )}
          </p>
        </div>
      </div>
    </>
  );
}

function Exchange({
  entry,
  chosen,
  choose,
}: {
  entry: HistoryEntry;
  chosen: boolean;
  choose: Props['choose'];
}): ReactNode {
  const { turn, message, event, reply, answeredAt, acceptedAt } = entry;
  const facts = (
    <>
      Turn {turn} · {reply && `${reply.errorCode ?? reply.state} · `}
      <When at={answeredAt ?? acceptedAt} />
    </>
  );
  return (
    <div className="exchange" data-chosen={chosen}>
      {event ? (
        EVENTS[event] && <p className="event">{EVENTS[event]}</p>
      ) : (
        <Bubble from="user" text={message || '(no text)'} />
      )}
      {reply?.payload.value && (
        <Bubble
          from={reply.from ?? (reply.success ? 'assistant' : 'failure')}
          text={reply.payload.type === 'JSON' ? pretty(reply.payload.value) : reply.payload.value}
        />
      )}
      {choose ? (
        <button
          className="turn"
          aria-pressed={chosen}
          title="Show this turn’s trace"
          onClick={() => choose(turn)}
        >
          {facts}
        </button>
      ) : (
        <span className="turn">{facts}</span>
      )}
    </div>
  );
}

const SPEAKERS = { user: 'User', assistant: 'Assistant', operator: 'Operator', failure: 'Failed' };

function Bubble({ from, text }: { from: keyof typeof SPEAKERS; text: string }): ReactNode {
  return (
    <div className={`bubble ${from}`}>
      <span className="speaker">{SPEAKERS[from]}</span>
      <p dir="auto">{text}</p>
    </div>
  );
}
