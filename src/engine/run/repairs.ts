/** The ways out of a conversation that has gone off its path. */
import { proposesCancelling } from '../../language/index.ts';
import { dropGuesses } from '../message/checks.ts';
import { doubtConfirmation } from './confirmation.ts';
import { beginRun, switchTo } from './flow-runs.ts';
import { alreadyDone, withWhatStands } from '../reply/what-stands.ts';
import { beginUndo } from '../plans/compensation.ts';
import { declineInPlan } from '../plans/confirm-step.ts';
import { runRules } from '../rules/run-rules.ts';
import { shownNeed, titlesOf } from '../reply/showing.ts';
import { frozenSlots } from './records.ts';
import type { FlowRun } from '../contract/state.ts';
import { stop, type StepOutcome } from '../turn/step.ts';
import type { Turn } from '../turn/turn.ts';
import { ask, end } from './decision.ts';
import { MASK, REDACTED } from '../../data/mask.ts';

/** Asks again: for one slot at a time, saying what it takes, and from the third miss on with the ways out. */
export function reprompt(turn: Turn): void {
  const { run, pass } = turn;
  const { acts, why } = pass.reading;
  const confirming = turn.awaits === 'confirmation';
  // The user has been told why it was not taken.
  if (turn.secretText === undefined && [MASK, REDACTED].includes(pass.text.trim())) return;
  run.misses++;
  if (run.misses >= 2 && run.waiting.kind === 'check') dropGuesses(run);
  const hedge = (['conditional', 'nearYes'] as const).find((act) => confirming && acts.includes(act));
  const negated = why === 'VALUE_REFUSED' && turn.awaits === 'slots' && acts.includes('negate');
  const sentences = [turn.say(negated ? 'negated' : (hedge ?? 'notUnderstood'))];
  const [first, second] = run.waiting.kind === 'slots' ? [...new Set([...turn.asked, ...turn.missing])] : [];
  const slot = first === undefined || turn.plan?.choosing.has(first) ? undefined : turn.form?.slot(first);
  if (slot && !second && slot.takes.wording !== 'expectText')
    sentences.push(turn.say('canTake', { expected: shownNeed(turn, slot.name, slot.takes) }));
  if (run.misses >= 3) sentences.push(waysOut(turn));
  if (confirming && acts.includes('edit')) {
    sentences.push(turn.say('nothingChanged'));
    askWhatToChange(turn);
  } else if (confirming && (run.misses >= 2 || hedge)) pass.closing = 'answerYesOrNo';
  pass.apology = sentences.join(' ');
  if (!slot || !second) return;
  const text = turn.say('answerOneSlot', { slot: slot.title });
  pass.decision = { ...ask('slots', [slot.name], text), unlessLeft: run.state };
}

/** Where the question itself proposes to cancel something, "cancel" is not offered as the way out. */
function waysOut(turn: Turn): string {
  const twoWays =
    turn.awaits === 'confirmation' && proposesCancelling(turn.run.waiting.question, turn.config.lexicon);
  return turn.say(twoWays ? 'waysOutOfCancelling' : 'waysOut');
}

/** The user is leaving. The run waits for them, and asks its question afresh when they are back. */
export function takeLeave(turn: Turn): StepOutcome {
  doubtConfirmation(turn.run);
  return stop(turn, withWhatStands(turn, `${turn.say('goodbye')} ${turn.say('leftOpen')}`));
}

export function repeatReply(turn: Turn): StepOutcome {
  if (turn.awaits === 'confirmation' || turn.run.listing) return 'readyToAnswer';
  return stop(turn, turn.awaits === 'nothing' ? turn.state.lastReply : turn.run.waiting.question);
}

/** Ends the run at the user's wish. Its writes are undone where they can be, unless it `keepsWrites`. */
export function cancelRun(turn: Turn, keepsWrites = false): void {
  const { run, pass, plan } = turn;
  turn.audit('FLOW_CANCELLED');
  pass.signals.skip_schema_extraction = true;
  if (plan && !keepsWrites && !run.undoing && beginUndo(turn, plan, { text: turn.say('cancelled') })) return;
  const text = withWhatStands(turn, turn.say('cancelled'));
  pass.decision = { ...end(text), unlessLeft: run.state };
  pass.signals.skip_tool_execution = true;
}

/** Begins the run's flow again, with empty slots. */
export async function restartRun(turn: Turn): Promise<StepOutcome> {
  const { intent, entryState, sensitive } = turn.run;
  turn.audit('FLOW_RESTARTED');
  // What can be undone is undone first, which ends the run.
  if (turn.plan && !turn.run.undoing && beginUndo(turn, turn.plan, { text: turn.say('restarted') })) return;
  turn.notices.push(turn.say('restarted'), alreadyDone(turn));
  beginRun(turn, { intent, state: entryState }).sensitive = sensitive;
  Object.assign(turn.pass.understanding, { values: {}, doubts: [] });
  turn.pass.signals.dialogue_act = 'NEW_REQUEST';
  return (await runRules(turn, 'POST_AGENT_INTENT')) ?? 'runBegan';
}

/** Returns to the run that was interrupted last. The current one waits in its place. */
export async function goBack(turn: Turn, earlier: FlowRun): Promise<StepOutcome> {
  turn.audit('FLOW_INTERRUPTED', { by: earlier.intent });
  doubtConfirmation(turn.run);
  await switchTo(turn, earlier);
  doubtConfirmation(earlier);
  turn.audit('FLOW_RESUMED');
  turn.notice('resuming');
  return 'readyToAnswer';
}

/** Answers a "no", or a wish to change something unnamed. A "no" where there is nothing to change ends the run. */
export function askWhatToChange(turn: Turn): void {
  const { run, pass } = turn;
  const refuses = pass.signals.dialogue_act === 'NEGATE';
  if (turn.awaits === 'callback' || (refuses && declineInPlan(turn))) return;
  if (refuses && turn.awaits === 'slots') {
    return turn.required.length > 0 ? turn.notice('waysOut') : skipSlots(turn);
  }
  const frozen = frozenSlots(run);
  const open = (turn.form?.slots ?? [])
    .map(({ name }) => name)
    .filter((name) => Object.hasOwn(run.slots, name) && !frozen.includes(name));
  if (refuses && (open.length === 0 || turn.awaits !== 'confirmation')) {
    if (turn.awaits === 'change' && run.confirmations.at(-1)?.state === run.state)
      return turn.notice('waysOut');
    // A "no" refuses what its question proposes, and says nothing about earlier writes.
    return cancelRun(turn, turn.awaits === 'confirmation');
  }
  if (open.length === 0) return;
  doubtConfirmation(run);
  const known = open.length === 1 && !pass.understanding.understood && !turn.plan?.choosing.has(open[0]!);
  const text = turn.say(known ? 'askSlots' : 'whatToChange', { slots: titlesOf(turn, open) });
  pass.decision = { ...ask('change', known ? open : [], text), unlessLeft: run.state };
}

/** An optional slot is left empty. A required one is asked for again. */
export function skipSlots(turn: Turn): void {
  const { run } = turn;
  const { required, missing } = turn;
  const optional = turn.asked.filter((name) => missing.includes(name) && !required.includes(name));
  run.skipped.push(...optional);
  if (optional.length === 0 && required.length > 0)
    turn.notice('cannotSkip', { slots: titlesOf(turn, required) });
}
