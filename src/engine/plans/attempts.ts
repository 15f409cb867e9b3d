/** How many of a slot's values a plan has refused. For a secret the count outlasts the run, or it would limit nothing. */
import type { CallStep, CollectStep, Plan, Ruling } from '../contract/plan.ts';
import { isSecret } from '../masking/secrets.ts';
import { findRecord } from '../run/records.ts';
import type { Turn } from '../turn/turn.ts';

export function countRefusal(turn: Turn, slot: string): void {
  const { run, state, input, settings } = turn;
  run.refusals = { ...run.refusals, [slot]: (run.refusals?.[slot] ?? 0) + 1 };
  if (!Object.hasOwn(turn.secrets, slot)) return;
  const until = input.now + settings['turnkeep.secret.lock-minutes'] * 60_000;
  state.wrongSecrets = { ...state.wrongSecrets, [slot]: { count: wrongLately(turn, slot) + 1, until } };
}

/** The secrets that were just typed have been taken as right. */
export function forgetRefusals({ state, secrets }: Turn, slots: string[]): void {
  for (const slot of slots) if (Object.hasOwn(secrets, slot)) delete state.wrongSecrets?.[slot];
}

export function hasNoAttemptsLeft(turn: Turn, { attempts }: CollectStep, slots: string[]): boolean {
  const refused = (slot: string): number =>
    Math.max(turn.run.refusals?.[slot] ?? 0, isSecret(turn, slot) ? wrongLately(turn, slot) : 0);
  return attempts !== undefined && slots.some((slot) => refused(slot) >= attempts.max);
}

/** The ruling that ends the plan before one of these calls sends a code for which no attempts are left. */
export function lockedOut(turn: Turn, { limited, resendable }: Plan, calls: CallStep[]): Ruling | undefined {
  const isSentBy = (slot: string): boolean =>
    calls.some(({ name }) => name === resendable.get(slot)?.step && !findRecord(turn.run, name)?.made);
  return limited.find((step) => hasNoAttemptsLeft(turn, step, step.slots.filter(isSentBy)))?.attempts!.then;
}

function wrongLately({ state, input }: Turn, slot: string): number {
  const { count = 0, until = 0 } = state.wrongSecrets?.[slot] ?? {};
  return input.now < until ? count : 0;
}
