import { useState, type ReactNode } from 'react';
import { newId, post } from '../api.ts';
import { Messages } from '../chat/messages.tsx';
import { useTranscript } from '../chat/transcript-store.ts';
import { Ask } from '../parts/dialog.tsx';
import { Problem } from '../parts/states.tsx';
import { useAction } from '../parts/use-action.ts';
import type { Handoff } from '../shapes.ts';
import { Item, type Done } from './item.tsx';

interface Props {
  item: Handoff;
  done: Done;
  /** Whether its transcript is shown. That holds a connection, so only one is at a time. */
  open: boolean;
  toggle: () => void;
}

export function HandoffItem({ item, done, open, toggle }: Props): ReactNode {
  const { conversationId, operator, unanswered, lastMessage, since } = item;
  // The id changes with the text, so sending the same draft again after an error says it once.
  const [draft, setDraft] = useState({ text: '', messageId: '' });
  const reply = useAction(async () => {
    await post('admin/handoffs/reply', { conversationId, ...draft });
    setDraft((now) => (now === draft ? { text: '', messageId: '' } : now));
    done(`Replied to ${conversationId}.`);
  });
  async function handBack(): Promise<void> {
    await post('admin/handoffs/hand-back', { conversationId });
    done(`Handed ${conversationId} back.`, true);
  }
  const tag = unanswered ? (
    <span className="tag warn">Unanswered</span>
  ) : (
    <span className="tag good">Answered</span>
  );
  return (
    <Item title={operator ? `With ${operator}` : 'Waiting for a person'} of={item} since={since} tag={tag}>
      {open ? (
        <LiveTranscript id={conversationId} />
      ) : (
        <figure>
          <figcaption>The customer’s last message</figcaption>
          <blockquote dir="auto">{lastMessage}</blockquote>
        </figure>
      )}
      <form className="entry" onSubmit={reply.submit}>
        <textarea
          aria-label="Reply to the customer"
          placeholder="Reply to the customer"
          required
          rows={2}
          dir="auto"
          value={draft.text}
          onChange={(event) => setDraft({ text: event.target.value, messageId: newId() })}
        />
        <button className="primary" aria-disabled={reply.busy}>
          Send
        </button>
      </form>
      <Problem error={reply.error} />
      <div className="row">
        <button aria-expanded={open} onClick={toggle}>
          {open ? 'Hide' : 'Show'} transcript
        </button>
        <Ask label="Hand back" title="Hand the conversation back?" act={handBack}>
          <p>The assistant takes over, and asks its open question again.</p>
        </Ask>
      </div>
    </Item>
  );
}

function LiveTranscript({ id }: { id: string }): ReactNode {
  const [transcript, store] = useTranscript(id);
  return (
    <div className="chat inset">
      <Messages transcript={transcript} store={store} empty={null} />
    </div>
  );
}
