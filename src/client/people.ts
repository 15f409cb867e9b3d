/** What operators do in a conversation: decide an approval, speak, and hand it back. */
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { listWaiting, raiseDecision, raiseOperatorAct } from '../store/operations/attention.ts';
import type { Database } from '../store/connection/database.ts';
import { conversationId, messageId, parse, requireStorable } from './message-request.ts';
import { MOST_LISTED, type OutcomeQuery } from './outcomes.ts';
import { Refusal } from './refusal.ts';
import { acceptInLine } from './row-queue.ts';

const waiting = {
  conversationId: z.string(),
  customer: z.string().nullable(),
  lastMessage: z.string().nullable(),
  since: z.string(),
};
const values = z.record(z.string(), z.unknown());
const words = (most: number) =>
  z.string('must be a string').trim().min(1, 'is empty').max(most, `is longer than ${most} characters`);

export const approval = z.object({
  ...waiting,
  approvalId: z.string(),
  intent: z.string(),
  action: z.string().describe('The tool or task'),
  description: z.string(),
  args: values.describe('What it will be called with'),
  slots: values,
});

export const handoff = z.object({
  ...waiting,
  operator: z.string().nullable().describe('Who spoke last. Null until somebody has.'),
  unanswered: z.boolean().describe('The user has spoken since'),
});

export const decisionRequest = z
  .object({
    conversationId,
    approvalId: z.string().regex(/^[\w-]{1,64}$/, 'must be an id from the list of approvals'),
    decision: z.enum(['approve', 'refuse'], 'must be approve or refuse'),
    reason: words(1000).optional().describe('Shown to the user with a refusal'),
  })
  .superRefine(requireStorable);

const repeatKey = messageId.optional().describe('Makes the request safe to repeat');
export const operatorReply = z
  .object({ conversationId, text: words(16_000), messageId: repeatKey })
  .superRefine(requireStorable);
export const handBackRequest = z.object({ conversationId, messageId: repeatKey });
export const eventReceipt = z.object({ turn: z.int().describe('The turn in which it takes effect') });

export type Approval = z.infer<typeof approval>;
export type Handoff = z.infer<typeof handoff>;
export type EventReceipt = z.infer<typeof eventReceipt>;

/** Each act is an event in the inbox. `wake` tells the workflow so. */
export class Operators {
  constructor(
    private readonly database: Database,
    private readonly wake: (conversationId: string) => void,
  ) {}

  async approvals(query: OutcomeQuery = {}): Promise<Approval[]> {
    const rows = await listWaiting(this.database, 'approval', { limit: MOST_LISTED, ...query });
    return rows.map((row) => approval.parse({ ...row, approvalId: row.id, since: isoTime(row) }));
  }

  async handoffs(query: OutcomeQuery = {}): Promise<Handoff[]> {
    const rows = await listWaiting(this.database, 'handoff', { limit: MOST_LISTED, ...query });
    return rows.map((row) => handoff.parse({ ...row, since: isoTime(row) }));
  }

  /** The first decision stands. The same one again gets the same receipt. */
  async decide(request: z.input<typeof decisionRequest>, by: string): Promise<EventReceipt> {
    const { conversationId, approvalId, decision, reason } = parse(decisionRequest, request);
    const granted = decision === 'approve';
    const event = { kind: 'approval', approval: approvalId, granted, by, reason } as const;
    const raised = await acceptInLine(this.database, conversationId, (database) =>
      raiseDecision(database, conversationId, event),
    );
    if (!raised) {
      throw new Refusal(
        'NOT_WAITING',
        'The conversation does not wait for this approval. The user may have cancelled or changed the request.',
      );
    }
    if ((raised.event as typeof event).granted !== granted)
      throw new Refusal('NOT_WAITING', `This was already ${granted ? 'refused' : 'approved'}.`);
    this.wake(conversationId);
    return { turn: raised.turn };
  }

  /** Takes the conversation over, if the user has not asked for that. */
  async reply(request: z.input<typeof operatorReply>, by: string): Promise<EventReceipt> {
    const { text, ...address } = parse(operatorReply, request);
    const missing = new Refusal('NOT_FOUND', 'There is no conversation with this id.');
    return await this.act(address, { text, handBack: false, by }, missing);
  }

  async handBack(request: z.input<typeof handBackRequest>, by: string): Promise<EventReceipt> {
    const missing = new Refusal('NOT_WAITING', 'No person has this conversation.');
    return await this.act(parse(handBackRequest, request), { text: '', handBack: true, by }, missing);
  }

  private async act(
    { conversationId, messageId = randomUUID() }: z.infer<typeof handBackRequest>,
    act: { text: string; handBack: boolean; by: string },
    missing: Refusal,
  ): Promise<EventReceipt> {
    const event = { kind: 'operator', ...act } as const;
    const raised = await acceptInLine(this.database, conversationId, (database) =>
      raiseOperatorAct(database, conversationId, messageId, event),
    );
    if (!raised) throw missing;
    if ((raised.event as typeof event).text !== act.text)
      throw new Refusal(
        'MESSAGE_ID_CONFLICT',
        'This messageId was already used in this conversation, with different content.',
      );
    this.wake(conversationId);
    return { turn: raised.turn };
  }
}

function isoTime({ since }: { since: number }): string {
  return new Date(since).toISOString();
}
