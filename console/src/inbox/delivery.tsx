import type { ReactNode } from 'react';
import { post } from '../api.ts';
import { Ask } from '../parts/dialog.tsx';
import { Problem } from '../parts/states.tsx';
import { useAction } from '../parts/use-action.ts';
import { counted } from '../parts/values.tsx';
import { When } from '../parts/when.tsx';
import type { Delivery } from '../shapes.ts';
import { Item, type Done } from './item.tsx';
import { NoteField } from './outcome.tsx';

export function DeliveryItem({ item, done }: { item: Delivery; done: Done }): ReactNode {
  const { conversationId, turn, attempts, error, behind, answeredAt, nextAttemptAt } = item;
  const retry = useAction(async () => {
    await post('admin/deliveries/retry', { conversationId });
    done(`Sending turn ${turn} of ${conversationId} again.`);
  });
  async function skip(note: string | undefined): Promise<void> {
    await post('admin/deliveries/skip', { conversationId, turn, note });
    done(`Skipped turn ${turn} of ${conversationId}.`, true);
  }
  return (
    <Item
      title={`The reply of turn ${turn}`}
      of={item}
      since={answeredAt}
      tag={<span className="tag bad">{counted(attempts, 'attempt')}</span>}
    >
      <pre>{error}</pre>
      <p className="muted">
        Next attempt: <When at={nextAttemptAt} />. Later replies held up: {behind}.
      </p>
      <Problem error={retry.error} />
      <div className="row">
        <button aria-disabled={retry.busy} onClick={() => retry.run()}>
          Retry now
        </button>
        <Ask
          label="Skip"
          title="Give up on this reply?"
          tone="danger"
          act={({ note }) => skip(note || undefined)}
        >
          <p>The webhook never gets it, and the later replies are sent.</p>
          <NoteField />
        </Ask>
      </div>
    </Item>
  );
}
