import type { JsonObject } from '../../data/json.ts';
import type { ConversationState } from '../contract/state.ts';
import type { Reply } from '../contract/turn-contract.ts';
import { isUnderway } from '../run/flow-runs.ts';
import { awaitedApprovals } from './approvals.ts';

/** `since` is in epoch milliseconds. */
export type Attention =
  | {
      kind: 'approval';
      since: number;
      id: string;
      intent: string;
      action: string;
      description: string;
      args: JsonObject;
      slots: JsonObject;
    }
  /** `unanswered`: the user has spoken since an operator last did. */
  | { kind: 'handoff'; since: number; operator: string | null; unanswered: boolean };

/** What the conversation waits for an operator to do. */
export function attentionOf({ run, stack, handoff, missedHandoff }: ConversationState): Attention[] {
  const { since = missedHandoff, operator = null, unanswered = true } = handoff ?? {};
  const found: Attention[] = since === undefined ? [] : [{ kind: 'handoff', since, operator, unanswered }];
  for (const held of [run, ...stack]) {
    const { intent, slots } = held;
    for (const { since, id, action, description, args } of awaitedApprovals(held))
      found.push({ kind: 'approval', since, id, intent, action, description, args, slots });
  }
  return found;
}

/** Whether the user's next message is taken to answer a flow's question. A hand-off pauses the one that it finds. */
export function hasOpenQuestion({ run, handoff, clarification }: ConversationState): boolean {
  const asks = isUnderway(run) && !run.waiting.paused && awaitedApprovals(run).length === 0;
  return !handoff?.operator && (asks || clarification !== undefined);
}

/** Whom the conversation waits for, as the user's app needs to know it. */
export function waitingFor({ run, handoff }: ConversationState): Reply['waitingFor'] {
  if (handoff) return 'operator';
  return awaitedApprovals(run).length > 0 ? 'approval' : undefined;
}
