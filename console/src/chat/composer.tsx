import { useEffect, useRef, useState, type ReactNode, type SyntheticEvent } from 'react';
import type { HistoryEntry } from '../shapes.ts';

export interface Draft {
  message: string;
  choiceId?: string;
  secret?: boolean;
}

interface Props {
  /** The reply that is being answered. */
  reply: HistoryEntry['reply'] | undefined;
  busy: boolean;
  send: (draft: Draft) => void;
}

const WAITS = { approval: 'Waiting for an approval in the inbox.', operator: 'Handed over to an operator.' };

function offersIn(reply: Props['reply']): Draft[] {
  if (reply?.waitingFor) return [];
  if (reply?.expects?.kind === 'confirmation' || reply?.expects?.kind === 'check')
    return [{ message: 'Yes' }, { message: 'No' }];
  const choices = (reply?.choices ?? []) as { id: string; label: string }[];
  const offers = choices.map(({ id, label }) => ({ message: label, choiceId: id }));
  return reply?.expects?.more ? [...offers, { message: 'More' }] : offers;
}

export function Composer({ reply, busy, send }: Props): ReactNode {
  const [typed, setTyped] = useState({ text: '', secret: false });
  const field = useRef<HTMLInputElement>(null);
  const secret = ((reply?.expects?.slots ?? []) as { secret?: boolean }[]).some((slot) => slot.secret);
  // Half a secret must not come into view when its question expires.
  const text = typed.secret && !secret ? '' : typed.text;
  const setText = (next: string): void => setTyped({ text: next, secret });
  const offers = busy ? [] : offersIn(reply);
  // The button that sent a message is gone by now, and the keyboard must not be left nowhere.
  useEffect(() => void (busy && field.current?.focus()), [busy]);

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    if (busy || text.trim() === '') return;
    send({ message: text, secret });
    setText('');
  }
  return (
    <form className="composer" onSubmit={submit}>
      {reply?.waitingFor && <p className="muted">{WAITS[reply.waitingFor]}</p>}
      {offers.length > 0 && (
        <div className="row" role="group" aria-label="Choices">
          {offers.map((offer) => (
            <button
              type="button"
              className="chip"
              key={offer.choiceId ?? offer.message}
              onClick={() => send(offer)}
            >
              {offer.message}
            </button>
          ))}
        </div>
      )}
      <div className="entry">
        <input
          ref={field}
          type={secret ? 'password' : 'text'}
          aria-label={secret ? 'Secret' : 'Message'}
          placeholder={secret ? 'Type the secret' : 'Type a message'}
          autoComplete="off"
          dir="auto"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <button className="primary" aria-disabled={busy}>
          Send
        </button>
      </div>
    </form>
  );
}
