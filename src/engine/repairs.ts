/** The ways out of a conversation that has gone off its path. */
import { doubtConfirmation } from './confirmation.ts';
import { beginRun, describeCalls, finishedWrites, switchTo } from './flow-runs.ts';
import { beginUndo } from './plans/compensation.ts';
import { declineInPlan } from './plans/confirm-step.ts';
import { runRules } from './rules/run-rules.ts';
import { frozenSlots, labelsOf } from './slots.ts';
import type { FlowRun } from './state.ts';
import { goTo, RESPOND_NOW, stop, type StepOutcome } from './step.ts';
import type { Turn } from './turn.ts';

/** The first miss asks again, the second asks more narrowly, and later ones also name the ways out. */
export function reprompt(turn: Turn): void {
  const { run, pass } = turn;
  run.misses++;
  const hedged = run.awaiting === 'confirmation' && pass.hints.acts.includes('conditional');
  pass.apology = turn.say(hedged ? 'conditional' : 'notUnderstood');
  if (run.misses >= 3) pass.apology += ` ${turn.say('waysOut')}`;
  if (run.misses < 2) return;
  if (run.awaiting === 'confirmation') pass.apology += ` ${turn.say('answerYesOrNo')}`;
  const asked = run.awaiting === 'slots' ? [...run.asked, ...turn.missing].slice(0, 1) : [];
  if (asked.length === 0 || turn.plan?.leads) return;
  const text = turn.say('answerOneSlot', { slot: labelsOf(turn, asked)[0]! });
  pass.repair = { text, awaiting: 'slots', asked, unlessLeft: run.state };
}

export function repeatReply(turn: Turn): StepOutcome {
  if (turn.run.awaiting === 'confirmation' || turn.run.listing) return RESPOND_NOW;
  return stop(turn, turn.run.awaiting === 'nothing' ? turn.state.lastReply : turn.run.question);
}

export function cancelRun(turn: Turn): void {
  const { run, pass } = turn;
  turn.audit('FLOW_CANCELLED');
  const { plan } = turn;
  pass.signals.skip_schema_extraction = true;
  if (plan && !run.undoing && beginUndo(turn, plan, { text: turn.say('cancelled') })) return;
  const text = withWhatStands(turn, turn.say('cancelled'));
  pass.repair = { text, awaiting: 'nothing', endsRun: true, unlessLeft: run.state };
  pass.signals.skip_tool_execution = true;
}

/** The same flow again, with empty slots. */
export async function restartRun(turn: Turn): Promise<StepOutcome> {
  const { intent, entryState, sensitive } = turn.run;
  turn.audit('FLOW_RESTARTED');
  // What can be undone is undone first, which ends the run.
  if (turn.plan && !turn.run.undoing && beginUndo(turn, turn.plan, { text: turn.say('restarted') })) return;
  turn.notices.push(turn.say('restarted'), alreadyDone(turn));
  beginRun(turn, { intent, state: entryState }).sensitive = sensitive;
  Object.assign(turn.pass.understanding, { values: {}, doubts: [] });
  turn.pass.signals.dialogue_act = 'NEW_REQUEST';
  return (await runRules(turn, 'POST_AGENT_INTENT')) ?? goTo('AddContainerDataStep');
}

/** Returns to the run that was interrupted last. The current one waits in its place. */
export async function goBack(turn: Turn, earlier: FlowRun): Promise<StepOutcome> {
  turn.audit('FLOW_INTERRUPTED', { by: earlier.intent });
  doubtConfirmation(turn.run);
  await switchTo(turn, earlier);
  doubtConfirmation(earlier);
  turn.audit('FLOW_RESUMED');
  turn.notice('resuming');
  return RESPOND_NOW;
}

/** A second "no", or one where there is nothing to change, ends the run. */
export function askWhatToChange(turn: Turn): void {
  const { run, pass } = turn;
  const refuses = pass.signals.dialogue_act === 'NEGATE';
  if (run.awaiting === 'result' || (refuses && declineInPlan(turn))) return;
  if (refuses && run.awaiting === 'slots') {
    return turn.required.length > 0 ? turn.notice('waysOut') : skipSlots(turn);
  }
  const frozen = frozenSlots(turn);
  const open = (turn.form?.slots ?? [])
    .map(({ name }) => name)
    .filter((name) => Object.hasOwn(run.slots, name) && !frozen.includes(name));
  if (refuses && (open.length === 0 || run.awaiting !== 'confirmation')) {
    return run.awaiting === 'change' && run.confirmations.at(-1)?.state === run.state
      ? turn.notice('waysOut')
      : cancelRun(turn);
  }
  if (open.length === 0) return;
  doubtConfirmation(run);
  const text = turn.say('whatToChange', { slots: labelsOf(turn, open) });
  pass.repair = { text, awaiting: 'change', unlessLeft: run.state };
}

/** An optional slot is left empty. A required one is asked for again. */
export function skipSlots(turn: Turn): void {
  const { run } = turn;
  const { required } = turn;
  const optional = run.asked.filter((name) => !required.includes(name));
  run.skipped.push(...optional);
  if (optional.length === 0 && required.length > 0)
    turn.notice('cannotSkip', { slots: labelsOf(turn, required) });
}

/** The text, and then the writes that the run has made and will not undo. */
export function withWhatStands(turn: Turn, text: string): string {
  return [text, alreadyDone(turn)].filter(Boolean).join(' ');
}

function alreadyDone(turn: Turn): string {
  const done = finishedWrites(turn.run);
  return done.length > 0 ? turn.say('alreadyDone', { done: describeCalls(turn, done) }) : '';
}
