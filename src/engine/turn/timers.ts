/** What happens when time passes with no message: a reminder, the expiry of a question, the end of a wait. */
import { withListing } from '../choices/listing.ts';
import { isOpen, callbacksOf } from '../plans/late-answer.ts';
import { withWhatStands } from '../reply/what-stands.ts';
import type { Confirmation, ConversationState, FlowRun } from '../contract/state.ts';
import type { Turn } from './turn.ts';
import { awaitedApprovals } from '../people/approvals.ts';

/** When the conversation must next be woken, in epoch milliseconds. */
export function nextWake({ run, stack, remindAt, handoff }: ConversationState): number | null {
  let first = Math.min(remindAt ?? Infinity, handoff?.givesUpAt ?? Infinity);
  for (const waiting of [run, ...stack]) {
    first = Math.min(first, expiring(waiting)?.expiresAt ?? Infinity);
    for (const { expiresAt } of awaitedApprovals(waiting)) first = Math.min(first, expiresAt ?? Infinity);
    for (const wait of callbacksOf(waiting)) if (isOpen(wait)) first = Math.min(first, wait.deadline);
  }
  return first === Infinity ? null : first;
}

/** Each reply sets the reminder afresh or clears it. A reminder or an expiry sets none, so it comes once. */
export function scheduleReminder({ state, run, settings, input, idle, awaits }: Turn): void {
  const minutes = settings['turnkeep.reminder.after-minutes'];
  const waitsForUser = !['nothing', 'callback', 'approval'].includes(awaits);
  if (minutes > 0 && !idle && waitsForUser && !run.waiting.dormant && !state.handoff)
    state.remindAt = input.now + Math.ceil(minutes * 60_000);
  else delete state.remindAt;
}

/** Expires what is due, and gives what the user should be told, or ''. */
export function passTime(turn: Turn): string {
  const { state, run, input } = turn;
  const expired = [run, ...state.stack].filter((waiting) => expire(turn, waiting));
  const reminds = (state.remindAt ?? Infinity) <= input.now;
  if (reminds) delete state.remindAt;
  if (expired.includes(run))
    return run.waiting.paused || state.handoff?.operator || run.waiting.dormant
      ? ''
      : withWhatStands(turn, turn.say('timedOut'));
  if (!reminds) return '';
  turn.audit('REMINDER_SENT');
  // A JSON question is for an app to draw, and is not quoted.
  const question = state.lastReply === '' ? '' : run.waiting.question;
  return withListing(turn, { type: 'TEXT', value: turn.say('reminder', { question }).trim() }).value;
}

function expire(turn: Turn, run: FlowRun): boolean {
  const open = expiring(run);
  if (!open || open.expiresAt! > turn.input.now) return false;
  open.expired = true;
  const { intent, state } = run;
  turn.audit('CONFIRMATION_EXPIRED', { intent, state });
  if (turn.config.pendingActions.inForce(run).length > 0)
    turn.audit('PENDING_ACTION_LIFECYCLE', { intent, state, event: 'EXPIRED', status: 'EXPIRED' });
  return true;
}

/** The question that waits for a "yes", until its expiry has been noted. */
function expiring({ waiting, confirmations }: FlowRun): Confirmation | undefined {
  const open = waiting.kind === 'confirmation' ? confirmations.at(-1) : undefined;
  return open?.acceptedTurn === null && open.expiresAt !== null && !open.expired ? open : undefined;
}
