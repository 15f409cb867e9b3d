/** A tool that answers later. The turn ends, and a callback or the deadline starts another. */
import { createHash } from 'node:crypto';
import { callbackPath } from '../contract/callback-address.ts';
import { canonicalJson, type JsonObject } from '../../data/json.ts';
import type { CallStep } from '../contract/plan.ts';
import { recordOf } from '../run/records.ts';
import type { FlowRun, Callback } from '../contract/state.ts';
import { TurnError } from '../../data/turn-error.ts';
import type { Turn } from '../turn/turn.ts';

/** Opens the wait before the call is made, since the callback can overtake the call's own answer. */
export function callbackLocals(turn: Turn, step: CallStep): JsonObject {
  if (!step.wait) return {};
  const { conversationId, nonce, publicUrl } = turn.input;
  if (!publicUrl)
    throw new TurnError('NO_PUBLIC_URL', `${step.name} waits for a callback. Set TURNKEEP_PUBLIC_URL.`);
  return { callback_url: publicUrl + callbackPath(conversationId, nonce, waitFor(turn, step).id) };
}

/** Once the callback has come, its body is the step's result. */
export function lateResult(turn: Turn, step: CallStep, ms: number): 'answered' | 'waiting' | 'late' {
  const wait = waitFor(turn, step);
  if (wait.result !== undefined) {
    recordOf(turn.run, step.address).made!.result = wait.result;
    return 'answered';
  }
  wait.deadline ??= turn.input.now + ms;
  wait.over ||= turn.input.now >= wait.deadline;
  return wait.over ? 'late' : 'waiting';
}

export function callbacksOf({ steps }: FlowRun): Callback[] {
  return steps.flatMap(({ wait }) => wait ?? []);
}

export function isOpen(wait: Callback): wait is Callback & { deadline: number } {
  return wait.deadline !== undefined && wait.result === undefined && !wait.over;
}

/** A call that was made keeps its callback's id. One that is made afresh, with other values, gets another. */
function waitFor({ run }: Turn, { address }: CallStep): Callback {
  const record = recordOf(run, address);
  const id = createHash('sha256')
    .update(canonicalJson([run.id, address, run.slots, record.round ?? 0]))
    .digest('hex')
    .slice(0, 32);
  if (!record.wait || (!record.made && record.wait.id !== id)) record.wait = { id };
  return record.wait;
}
