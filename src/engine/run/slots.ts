/** Changing a run's slots, and asking about values that cannot be stored. */
import { callOnce } from '../calls/calls.ts';
import { dropGuesses } from '../message/checks.ts';
import { offersOfSlot } from '../choices/offers.ts';
import { doubtsAsWishes, repeatsChoice, wishFor } from '../choices/wishes.ts';
import { reopenConfirmation } from './confirmation.ts';
import { printed } from '../../expressions/scope.ts';
import { describeCalls } from '../reply/what-stands.ts';
import { isObject, sameJson, type Json, type JsonObject } from '../../data/json.ts';
import { slotsBehind } from '../plans/plan-call.ts';
import { shownNeed, shownValue, titlesOf } from '../reply/showing.ts';
import { dropDependents, dropResults, finishedWrites, frozenSlots } from './records.ts';
import { conflictsIn } from './slot-order.ts';
import { isMask, isSecret, takeSecrets, withoutSecret, withoutUnaskedSecrets } from '../masking/secrets.ts';
import { taskCall } from '../calls/task-call.ts';
import { TurnError } from '../../data/turn-error.ts';
import type { Turn } from '../turn/turn.ts';
import type { Doubt } from '../../language/index.ts';
import { ask } from './decision.ts';

const OTHERS_SHOWN = 5;

/** Stores what may be stored, asks about the rest, and gives the names of the slots that changed. */
export async function storeValues(turn: Turn, given: JsonObject, doubted: Doubt[]): Promise<string[]> {
  const { run } = turn;
  const { values, doubts } = doubtsAsWishes(turn, given, withoutUnaskedSecrets(turn, doubted));
  const offered = Object.keys(takeSecrets(turn, values)).filter(
    (name) =>
      !isMask(turn, name, values[name]!) &&
      !sameJson(run.slots[name], values[name]) &&
      !repeatsChoice(turn, name, values[name]!),
  );
  const fixed = frozenSlots(run);
  const frozen = offered.filter((name) => fixed.includes(name));
  if (frozen.length > 0 && run.stalled?.outcome === 'unknown') turn.notice('changeWhileUnknown');
  else if (frozen.length > 0)
    turn.notice('frozen', { slots: titlesOf(turn, frozen), done: describeCalls(turn, finishedWrites(run)) });

  const remarks = doubts.map((doubt) => remarkOn(turn, doubt));
  const asked = doubts.flatMap((doubt) => (doubt.kind === 'unplaced' ? doubt.slots : (doubt.slot ?? [])));
  const changed: string[] = [];
  const open = offered.filter((slot) => !frozen.includes(slot));
  const conflicts = conflictsIn(turn, Object.fromEntries(open.map((name) => [name, values[name]!])));
  const refused = conflicts.flatMap(({ slots }) => slots);
  remarks.push(...conflicts.map(({ text }) => text));
  asked.push(...refused);
  // A time that was fine for the old day goes when the day changes.
  clearSlots(
    turn,
    refused.filter((name) => !open.includes(name)),
  );
  if (turn.run.guesses) dropGuesses(run, [...Object.keys(values), ...asked]);
  for (const name of open.filter((slot) => !refused.includes(slot))) {
    const objection = await objectionTo(turn, name, values[name]!);
    if (objection === undefined) changed.push(name);
    else {
      remarks.push(objection);
      asked.push(name);
    }
  }
  const outdated = changed.filter((name) =>
    slotsBehind(turn, turn.plan?.choosing.get(name)?.choices.from.paths ?? []).some((source) =>
      changed.includes(source),
    ),
  );
  forgetDependents(turn, changed);
  for (const name of changed) {
    if (turn.plan?.choosing.has(name)) wishFor(turn, name, values[name]!, outdated.includes(name));
    else run.slots[name] = values[name]!;
  }
  if (changed.length > 0) run.answered = changed;
  if (changed.length === 0 && remarks.some(Boolean) && turn.awaits === 'confirmation')
    remarks.unshift(turn.say('nothingChanged'));
  if (remarks.length > 0) askAgain(turn, remarks, [...new Set(asked)], doubts);
  return changed;
}

/** Empties the slots that are not frozen. A name may also be that of a read, which is then made again. */
export function clearSlots(turn: Turn, names: string[]): void {
  const { run, secrets } = turn;
  if (names.length === 0) return;
  const frozen = frozenSlots(run);
  const open = names.filter((name) => !frozen.includes(name));
  for (const name of open) for (const held of [run.slots, secrets]) delete held[name];
  dropResults(run, ({ write, as }) => !write && names.includes(as!));
  forgetDependents(
    turn,
    open.filter((name) => !isSecret(turn, name)),
  );
}

/** What was read or chosen from a changed slot, and a "yes" or "no" to its old value, no longer hold. */
function forgetDependents(turn: Turn, changed: string[]): void {
  if (changed.length === 0) return;
  const { run, pass } = turn;

  pass.slotsChanged = true;
  dropDependents(run, changed);
  for (const [slot, sources] of Object.entries(run.chosenFrom ?? {})) {
    if (!sources.some((name) => changed.includes(name))) continue;
    delete run.slots[slot];
    run.skipped = run.skipped.filter((name) => name !== slot);
  }
  // A guessed choice is an id in a list that may be read again.
  if (run.guesses)
    dropGuesses(
      run,
      Object.keys(run.guesses).filter((name) => turn.plan?.choosing.has(name)),
    );
  if (run.stalled?.outcome !== 'unknown') delete run.stalled;

  delete run.listing;
  const latest = run.confirmations.at(-1);
  // A plan's confirm step judges its own "yes" when the walk comes to it.
  if (latest?.acceptedTurn && !turn.plan?.confirms.has(latest.state) && finishedWrites(run).length === 0)
    reopenConfirmation(turn);
}

/** Runs the task that the slot's `x-validate` names. It answers `{valid: false, message?}` to refuse. */
async function objectionTo(turn: Turn, slot: string, value: Json): Promise<string | undefined> {
  const task = turn.form?.slot(slot)?.schema['x-validate'];
  if (typeof task !== 'string') return undefined;
  const outcome = await callOnce(turn, taskCall(turn, task, { step: `validate:${slot}` }, { slot, value }));
  const verdict = outcome.kind === 'succeeded' && isObject(outcome.result) ? outcome.result : {};
  if (typeof verdict.valid !== 'boolean') {
    throw new TurnError('SLOT_VALIDATION_FAILED', `The task ${task} gave no verdict on ${slot}.`, true);
  }
  if (verdict.valid) return undefined;
  return printed(verdict.message) || turn.say('refused', { slot: titlesOf(turn, [slot])[0]! });
}

function remarkOn(turn: Turn, given: Doubt): string {
  const doubt = withoutSecret(turn, given);
  if (doubt.kind === 'unstated') return '';
  if (doubt.kind === 'unplaced')
    return turn.say('unplaced', { text: doubt.text, slots: titlesOf(turn, doubt.slots) });
  const { text, slot: name = '' } = doubt;
  const slot = name ? titlesOf(turn, [name])[0]! : null;
  if (doubt.kind === 'invalid')
    return turn.say('invalid', { slot, text, expected: shownNeed(turn, name, doubt.need) });
  if (doubt.kind === 'ambiguous')
    return turn.say('ambiguous', {
      slot,
      text,
      readings: doubt.readings.map((one) => shownValue(turn, name, one)),
    });
  if (doubt.kind !== 'either') return turn.say(doubt.kind, { slot, text });
  const offers = offersOfSlot(turn, name);
  const { number, label } = offers.find(({ id }) => id === doubt.atPosition)!;
  const others = doubt.others
    .slice(0, OTHERS_SHOWN)
    .map((other) => offers.find(({ id }) => id === other)!.label);
  return turn.say('positionOrValue', { number, atPosition: label, others });
}

function askAgain(turn: Turn, remarks: string[], asked: string[], doubts: Doubt[]): void {
  const collecting = turn.missing.length > 0;
  // A plan's own question asks for the slot better than ours would.
  const covered = asked.every((name) => turn.run.collecting && turn.missing.includes(name));
  const asksItself = doubts.some(({ kind }) => kind === 'either');
  if (covered && collecting && !asksItself) return void turn.notices.push(...remarks);
  const doubted = asked.length > 0 ? asked : Object.keys(turn.run.slots);
  const slots = titlesOf(turn, doubted);
  const question = doubts.some(({ kind }) => kind === 'unplaced')
    ? turn.say('nameTheSlot')
    : turn.say(asked.length > 0 ? 'askSlots' : 'whatToChange', { slots });
  const text = [...remarks, !asksItself && question].filter(Boolean).join(' ');
  turn.pass.decision = ask(collecting ? 'slots' : 'change', asked, text);
  // A plan that collects the slot halts there by itself.
  turn.pass.signals.skip_tool_execution ||= !doubted.some((name) => turn.plan?.collects.has(name));
}
