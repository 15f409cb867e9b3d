import type { ReactNode } from 'react';
import { readJson } from '../../../src/data/json.ts';
import { post } from '../api.ts';
import { Ask } from '../parts/dialog.tsx';
import { Values } from '../parts/values.tsx';
import type { UnknownOutcome } from '../shapes.ts';
import { Item, type Done } from './item.tsx';

function parseResult(text = ''): unknown {
  try {
    return readJson(text);
  } catch (cause) {
    throw new Error(`The result is not JSON: ${(cause as Error).message}`, { cause });
  }
}

export function NoteField(): ReactNode {
  return (
    <label>
      Note, for the audit trail (optional)
      <input name="note" maxLength={1000} autoComplete="off" />
    </label>
  );
}

export function OutcomeItem({ item, done }: { item: UnknownOutcome; done: Done }): ReactNode {
  const { conversationId, writeKey, tool, args, error, sentAt } = item;
  async function settle(
    outcome: 'succeeded' | 'failed',
    fields: Record<string, string | undefined>,
  ): Promise<void> {
    const result = outcome === 'succeeded' ? parseResult(fields.result) : undefined;
    await post('admin/outcomes/settle', {
      conversationId,
      writeKey,
      outcome,
      result,
      note: fields.note || undefined,
    });
    done(`Settled ${tool} for ${conversationId}: it ${outcome}.`, true);
  }
  return (
    <Item title={tool} of={item} since={sentAt}>
      <p>This write may have been made. Look it up on the other side, then say what became of it.</p>
      <div className="pair">
        <figure>
          <figcaption>It was called with</figcaption>
          <Values of={args} />
        </figure>
        <figure>
          <figcaption>The attempt</figcaption>
          <Values of={{ 'Idempotency key': writeKey, Cause: error?.message ?? 'Its worker stopped.' }} />
        </figure>
      </div>
      <div className="row">
        <Ask
          label="It succeeded"
          verb="Settle as succeeded"
          title={`Did ${tool} succeed?`}
          act={(fields) => settle('succeeded', fields)}
        >
          <p>The flow goes on with this result. This cannot be changed.</p>
          <label>
            Result, as JSON
            <textarea name="result" className="code" rows={4} required spellCheck={false} />
            <small>What the tool would have given, after its result_mapping.</small>
          </label>
          <NoteField />
        </Ask>
        <Ask
          label="It failed"
          verb="Settle as failed"
          tone="danger"
          title={`Did ${tool} fail?`}
          act={(fields) => settle('failed', fields)}
        >
          <p>The customer may then try again. If the write was made after all, it would be made twice.</p>
          <NoteField />
        </Ask>
      </div>
    </Item>
  );
}
