/** A tool that answers later. The turn ends, and a callback or the deadline starts another. */
import { createHash } from 'node:crypto';
import { callbackPath } from '../callback-address.ts';
import { canonicalJson, type JsonObject } from '../../data/json.ts';
import type { CallStep } from '../plan.ts';
import type { Wait } from '../state.ts';
import { TurnError } from '../turn-error.ts';
import type { Turn } from '../turn.ts';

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
    turn.run.observations.find((made) => made.step === step.name)!.result = wait.result;
    return 'answered';
  }
  wait.deadline ??= turn.input.now + ms;
  wait.over ||= turn.input.now >= wait.deadline;
  return wait.over ? 'late' : 'waiting';
}

export function isOpen(wait: Wait): wait is Wait & { deadline: number } {
  return wait.deadline !== undefined && wait.result === undefined && !wait.over;
}

/** A call that was made keeps its address. One that is made afresh, with other values, gets another. */
function waitFor({ run }: Turn, { name: step }: CallStep): Wait {
  const waits = (run.waits ??= []);
  const made = run.observations.some((observation) => observation.step === step);
  const id = createHash('sha256')
    .update(canonicalJson([run.id, step, run.slots, run.rounds?.[step] ?? 0]))
    .digest('hex')
    .slice(0, 32);
  const known = waits.find((wait) => wait.step === step && (made || wait.id === id));
  if (known) return known;
  run.waits = [...waits.filter((wait) => wait.step !== step), { id, step }];
  return run.waits.at(-1)!;
}
