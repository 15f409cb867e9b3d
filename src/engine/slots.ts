/** Changing a run's slots, and asking about values that cannot be stored. */
import { callOnce } from './calls.ts';
import { reopenConfirmation } from './confirmation.ts';
import { printed } from './expressions/scope.ts';
import { describeCalls, finishedWrites } from './flow-runs.ts';
import { isObject, sameJson, type Json, type JsonObject } from './json.ts';
import { taskCall } from './task-call.ts';
import { TurnError } from './turn-error.ts';
import type { Turn } from './turn.ts';
import type { Doubt } from './understanding/reading.ts';

export function labelsOf(turn: Turn, slots: string[]): string[] {
  return slots.map((name) => turn.form?.slot(name)?.label ?? name);
}

export function slotSummary(turn: Turn, slots: string[]): string[] {
  return labelsOf(turn, slots).map((label, index) => `${label} ${printed(turn.run.slots[slots[index]!])}`);
}

/** Stores what may be stored, asks about the rest, and gives the names of the slots that changed. */
export async function storeValues(turn: Turn, values: JsonObject, doubts: Doubt[]): Promise<string[]> {
  const { run } = turn;
  const offered = Object.keys(values).filter((name) => !sameJson(run.slots[name], values[name]));
  const done = finishedWrites(run);
  const frozen = offered.filter((name) => done.some(({ uses }) => uses.includes(name)));
  if (frozen.length > 0)
    turn.notice('frozen', { slots: labelsOf(turn, frozen), done: describeCalls(turn, done) });

  const remarks = doubts.map((doubt) => remarkOn(turn, doubt));
  const asked = doubts.flatMap((doubt) => (doubt.kind === 'unplaced' ? doubt.slots : (doubt.slot ?? [])));
  const changed: string[] = [];
  for (const name of offered.filter((slot) => !frozen.includes(slot))) {
    const objection = await objectionTo(turn, name, values[name]!);
    if (objection === undefined) changed.push(name);
    else {
      remarks.push(objection);
      asked.push(name);
    }
  }
  for (const name of changed) run.slots[name] = values[name]!;
  forgetDependents(turn, changed);
  if (remarks.length > 0) askAgain(turn, remarks, [...new Set(asked)], doubts);
  return changed;
}

export function clearSlots(turn: Turn, names: string[]): void {
  for (const name of names) delete turn.run.slots[name];
  forgetDependents(turn, names);
}

/** What was read from a changed slot, and a "yes" to its old value, no longer hold. */
function forgetDependents(turn: Turn, changed: string[]): void {
  if (changed.length === 0) return;
  const { run, pass } = turn;
  pass.slotsChanged = true;
  run.observations = run.observations.filter(
    ({ write, uses, acceptedTurn }) =>
      write || (acceptedTurn === null && !uses.some((name) => changed.includes(name))),
  );
  delete run.stalled;
  if (run.confirmations.at(-1)?.acceptedTurn && finishedWrites(run).length === 0) reopenConfirmation(turn);
}

/** Runs the task that the slot's `x-validate` names. It answers `{valid: false, message?}` to refuse. */
async function objectionTo(turn: Turn, slot: string, value: Json): Promise<string | undefined> {
  const task = turn.form?.slot(slot)?.schema['x-validate'];
  if (typeof task !== 'string') return undefined;
  const outcome = await callOnce(turn, taskCall(turn, task, `validate:${slot}`, { slot, value }));
  const verdict = outcome.kind === 'succeeded' && isObject(outcome.result) ? outcome.result : {};
  if (typeof verdict.valid !== 'boolean') {
    throw new TurnError('SLOT_VALIDATION_FAILED', `The task ${task} gave no verdict on ${slot}.`, true);
  }
  if (verdict.valid) return undefined;
  return printed(verdict.message) || turn.say('refused', { slot: labelsOf(turn, [slot])[0]! });
}

function remarkOn(turn: Turn, doubt: Doubt): string {
  if (doubt.kind === 'unstated') return '';
  if (doubt.kind === 'unplaced')
    return turn.say('unplaced', { text: doubt.text, slots: labelsOf(turn, doubt.slots) });
  return turn.say(doubt.kind, { ...doubt, slot: doubt.slot ? labelsOf(turn, [doubt.slot])[0]! : null });
}

function askAgain(turn: Turn, remarks: string[], asked: string[], doubts: Doubt[]): void {
  const collecting = turn.missing.length > 0;
  if (asked.length === 0 && collecting) return void turn.notices.push(...remarks);
  const slots = labelsOf(turn, asked.length > 0 ? asked : Object.keys(turn.run.slots));
  const question = doubts.some(({ kind }) => kind === 'unplaced')
    ? turn.say('nameTheSlot')
    : turn.say(asked.length > 0 ? 'askSlots' : 'whatToChange', { slots });
  const text = [...remarks, question].filter(Boolean).join(' ');
  turn.pass.repair = { text, awaiting: collecting ? 'slots' : 'change', asked };
  turn.pass.signals.skip_tool_execution = true;
}
