/** The key under which a write is claimed and sent. It never covers a secret. */
import { createHash } from 'node:crypto';
import { canonicalJson, type JsonObject } from '../../data/json.ts';
import type { Call } from '../contract/state.ts';
import { revealed } from '../masking/secrets.ts';
import { findRecord } from '../run/records.ts';
import type { Turn } from '../turn/turn.ts';

/** A task is also told the words of the message, which differ from one attempt to the next. */
export function argumentsOf({ kind, args }: Call): JsonObject {
  return kind === 'task' ? { ...(args.slots as JsonObject), ...(args.args as JsonObject) } : args;
}

/** Whether the call only checks a code. Each code that is typed makes it a new request. */
export function checksCode(call: Call): boolean {
  return call.transient === true && revealed(call) !== undefined;
}

/** The key that the run's stalled call was first sent under, if this is that call. */
export function stalledKey({ run: { stalled } }: Turn, { step, name }: Call): string | undefined {
  return stalled?.call?.step === step && stalled.call.name === name ? stalled.writeKey : undefined;
}

/**
 * `grounds` says what allows the write, in numbers of turns. After a restore those numbers come round again, so the
 * key also covers the message that said yes, and the arguments.
 */
export function writeKey(turn: Turn, call: Call, grounds: JsonObject): string {
  const { input, run, pass, message } = turn;
  const first = pass.retryOf !== undefined && !checksCode(call) && stalledKey(turn, call);
  if (first) return first;
  const parts = [input.nonce, grounds, call.step, call.name, findRecord(run, call.step)?.round ?? 0];
  const yes = run.confirmations.findLast(({ acceptedBy }) => acceptedBy)?.acceptedBy ?? null;
  const covered = [
    ...('message' in grounds ? [] : [yes, argumentsOf(call)]),
    ...(checksCode(call) ? [message.id] : []),
  ];
  return createHash('sha256')
    .update(canonicalJson(run.firstKeys ? parts : [...parts, ...covered]))
    .digest('hex')
    .slice(0, 32);
}
