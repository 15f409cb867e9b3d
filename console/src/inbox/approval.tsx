import type { ReactNode } from 'react';
import { post } from '../api.ts';
import { Ask } from '../parts/dialog.tsx';
import { Values } from '../parts/values.tsx';
import type { Approval } from '../shapes.ts';
import { Item, type Done } from './item.tsx';

export function ApprovalItem({ item, done }: { item: Approval; done: Done }): ReactNode {
  const { conversationId, approvalId, action, description, args, slots, since } = item;
  async function decide(decision: 'approve' | 'refuse', reason?: string): Promise<void> {
    await post('admin/approvals/decide', { conversationId, approvalId, decision, reason });
    done(`${decision === 'approve' ? 'Approved' : 'Refused'} ${action} for ${conversationId}.`, true);
  }
  return (
    <Item title={description || action} of={item} since={since} tag={<span className="tag">{action}</span>}>
      <div className="pair">
        <figure>
          <figcaption>It will be called with</figcaption>
          <Values of={args} />
        </figure>
        <figure>
          <figcaption>Slots</figcaption>
          <Values of={slots} />
        </figure>
      </div>
      <div className="row">
        <Ask label="Approve" title={`Approve ${action}?`} prominent act={() => decide('approve')}>
          <p>The write is sent at once, with these values.</p>
          <Values of={args} />
        </Ask>
        <Ask
          label="Refuse"
          title={`Refuse ${action}?`}
          tone="danger"
          act={({ reason }) => decide('refuse', reason?.trim() || undefined)}
        >
          <p>The flow ends, and its earlier writes are undone where they can be.</p>
          <label>
            Reason, shown to the customer (optional)
            <textarea name="reason" rows={3} maxLength={1000} />
          </label>
        </Ask>
      </div>
    </Item>
  );
}
