/** The record of what the user was shown and agreed to. The effect boundary trusts nothing else. */
import { mayBeDoubledYes } from '../message/checks.ts';
import type { PendingAction } from '../contract/config.ts';
import { valueAt } from '../../expressions/scope.ts';
import { copyJson, sameJson, type Json } from '../../data/json.ts';
import { callNamed } from './records.ts';
import { ANY } from '../contract/scope-index.ts';
import type { Confirmation, FlowRun } from '../contract/state.ts';
import { names, type Template } from '../../expressions/templates/template.ts';
import type { Turn } from '../turn/turn.ts';
import { templateScope } from '../convengine/view.ts';
import type { Phrase } from '../contract/wording.ts';

/** An action scoped to any state is offered only where the state says that it asks for a yes. */
export function offeredActions(turn: Turn): PendingAction[] {
  const rows = turn.config.pendingActions.inForce(turn.run);
  if (rows.length === 0) return [];
  const { mode, allows } = turn.interaction;
  if (mode === 'FINAL' || turn.missing.length > 0) return [];
  const asks = allows.includes('affirm') || mode === 'PENDING_ACTION';
  return rows
    .filter(({ state }) => asks || state !== ANY)
    .sort((a, b) => a.priority - b.priority || a.id - b.id);
}

export function asksForConfirmation(turn: Turn): boolean {
  return turn.interaction.allows.includes('affirm') || offeredActions(turn).length > 0;
}

/** Records that the reply, made from `templates`, asks the user to confirm the run as it now stands. */
export function offerConfirmation(turn: Turn, templates: Template[]): Confirmation {
  const { run } = turn;
  const shown = shownResults(turn, templates);
  const before = run.confirmations.find(({ state }) => state === run.state);
  const same =
    before && sameJson(before.slots, run.slots) && sameJson(before.shown, shown) ? before : undefined;
  // After any message that might have been a change, a "yes" that was already on its way must not count.
  const stillOpen = same?.acceptedTurn === null && wasOnlyAside(turn) && !hasExpired(turn, same);
  const confirmation: Confirmation = {
    id: same?.id ?? `${run.id}@${turn.number}`,
    state: run.state,
    slots: copyJson(run.slots),
    named: Object.keys(run.slots).filter((slot) => templates.some((template) => names(template, [slot]))),
    shown,
    shownTurn: (stillOpen && same.shownTurn) || turn.number,
    expiresAt: expiry(turn),
    acceptedTurn: null,
    acceptedBy: same?.acceptedBy,
  };
  run.confirmations = [...run.confirmations.filter((other) => other !== before), confirmation];
  return confirmation;
}

/** Slots that were filled after this state last asked, and that its text would not show. */
export function addedUnshown({ run }: Turn, templates: Template[]): string[] {
  const before = run.confirmations.find(({ state }) => state === run.state);
  const added = before ? Object.keys(run.slots).filter((slot) => !Object.hasOwn(before.slots, slot)) : [];
  return added.filter((slot) => !templates.some((template) => names(template, [slot])));
}

/** Why a "yes" in this message does not answer the open confirmation, if it does not. */
export function objectionToYes(turn: Turn): Phrase | undefined {
  const open = turn.run.confirmations.at(-1);
  const { seenTurn } = turn.message;
  if (seenTurn === null) return 'needsInReplyTo';
  if (!open || open.shownTurn === null || !valuesStand(turn, open)) return 'askingAgain';
  if (seenTurn < open.shownTurn) return 'unseen';
  if (mayBeDoubledYes(turn) || turn.message.hasty) return 'askingAgain';
  return hasExpired(turn, open) ? 'expired' : undefined;
}

/** To be called only where `objectionToYes` has none. */
export function acceptConfirmation(turn: Turn): void {
  const open = turn.run.confirmations.at(-1)!;
  Object.assign(open, {
    acceptedTurn: turn.number,
    expiresAt: expiry(turn),
    acceptedBy: open.acceptedBy ?? turn.message.id,
  });
}

/** Gives an accepted confirmation its full time again. */
export function renewConfirmation(turn: Turn): void {
  for (const given of turn.run.confirmations) if (given.acceptedTurn !== null) given.expiresAt = expiry(turn);
}

/** The latest confirmation, if it was accepted and its values are still the run's. */
export function acceptedConfirmation(turn: Turn): Confirmation | undefined {
  const latest = turn.run.confirmations.at(-1);
  return latest && latest.acceptedTurn !== null && valuesStand(turn, latest) ? latest : undefined;
}

/** Once a retry has got past the call that stopped a "yes", the rest of the turn sees that "yes" again. */
export function resumeYes(turn: Turn): void {
  if (acceptedConfirmation(turn)?.state !== turn.run.state) return;
  const { signals } = turn.pass;
  signals.dialogue_act = 'AFFIRM';
  signals.routing_decision = 'PROCEED_CONFIRMED';
  const executes = turn.settings['convengine.flow.interaction-policy.execute-pending-on-affirm'];
  if (executes && offeredActions(turn).length > 0) signals.policy_decision = 'EXECUTE_PENDING_ACTION';
}

/** The "yes" did not say to what. It is taken back, and the answer to this turn's question takes its place. */
export function narrowConfirmation({ run, number }: Turn): void {
  Object.assign(run.confirmations.at(-1)!, { acceptedTurn: null, shownTurn: number });
}

/**
 * Whether a plan may go past the confirmation of this state, which then covers the writes that follow. It may if
 * the user accepted it, and either its values stand or a write has `sealed` it.
 */
export function passConfirmation(turn: Turn, state: string, sealed: boolean): boolean {
  const { run } = turn;
  const own = run.confirmations.find((confirmation) => confirmation.state === state);
  if (!own?.acceptedTurn) return false;
  const since = Object.fromEntries(
    Object.entries(run.slots).filter(([name]) => !Object.hasOwn(own.slots, name)),
  );
  if (!sealed && !valuesStand(turn, { ...own, slots: { ...own.slots, ...since } })) {
    Object.assign(own, { shownTurn: null, acceptedTurn: null });
    return false;
  }
  run.confirmations = [...run.confirmations.filter((other) => other !== own), own];
  return true;
}

/** Whether it is too old for a write that has not been sent yet. */
export function hasLapsed({ input }: Turn, { expiresAt, expired }: Confirmation): boolean {
  // This worker's clock may be behind the one that told the user of the expiry.
  return expired === true || (expiresAt !== null && input.now >= expiresAt);
}

/** Takes back the latest "yes", and returns to the state that asked for it. False if none was ever asked. */
export function reopenConfirmation({ run }: Turn): boolean {
  const latest = run.confirmations.at(-1);
  if (!latest) return false;
  Object.assign(latest, { shownTurn: null, acceptedTurn: null });
  run.state = latest.state;
  return true;
}

/** After a reply that did not show the open confirmation, a "yes" may be meant for something else. */
export function doubtConfirmation({ confirmations }: FlowRun): void {
  const latest = confirmations.at(-1);
  if (latest?.acceptedTurn === null) latest.shownTurn = null;
}

function hasExpired(turn: Turn, open: Confirmation): boolean {
  const turns = timesActions(turn) ? turn.settings['convengine.flow.action-lifecycle.ttl-turns'] : 0;
  return hasLapsed(turn, open) || (turns > 0 && turn.number > (open.shownTurn ?? 0) + turns);
}

function expiry(turn: Turn): number | null {
  const name = timesActions(turn) ? 'convengine.flow.action-lifecycle' : 'turnkeep.confirmation';
  return turn.after(turn.settings[`${name}.ttl-minutes`]);
}

function timesActions(turn: Turn): boolean {
  return turn.settings['convengine.flow.action-lifecycle.enabled'] && offeredActions(turn).length > 0;
}

function valuesStand(turn: Turn, { slots, shown }: Confirmation): boolean {
  const scope = templateScope(turn);
  // Container data is fetched after the "yes" is read, so it is compared at the effect boundary.
  const known = shown.filter(({ path }) => turn.pass.fetchedFor !== undefined || !isContainerField(path));
  return (
    sameJson(slots, turn.run.slots) && known.every(({ path, value }) => sameJson(valueAt(scope, path), value))
  );
}

/** A whole result is left out: it may carry a timestamp, and could then never be confirmed. */
function isContainerField(path: string[]): boolean {
  const [root, ...keys] = path[0] === 'context' ? path.slice(1) : path;
  return (root === 'container_data' || root === 'containerData') && keys.length > 1;
}

function shownResults(turn: Turn, templates: Template[]): Confirmation['shown'] {
  const scope = templateScope(turn);
  return ([] as string[][])
    .concat(...templates.map(({ paths }) => paths))
    .filter((path) => isContainerField(path) || callNamed(turn.run, path[0]!))
    .map((path) => ({ path, value: valueAt(scope, path) as Json }))
    .filter(({ value }) => value !== undefined);
}

function wasOnlyAside({ pass, awaits }: Turn): boolean {
  const reserved =
    pass.offersValues ||
    (['negate', 'edit', 'conditional', 'cancelWhich'] as const).some((act) => pass.has(act));
  return awaits === 'confirmation' && pass.understanding.certain && !reserved;
}
