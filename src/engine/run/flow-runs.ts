/** Beginning, interrupting, resuming and ending flow runs. */
import { asksForConfirmation } from './confirmation.ts';
import { UNKNOWN, type Scoped } from '../contract/scope-index.ts';
import { newRun, type FlowRun } from '../contract/state.ts';
import type { Turn } from '../turn/turn.ts';
import { isStall } from '../contract/waiting.ts';

/** Beyond this many interrupted runs, the oldest that waits only for the user is forgotten. */
const STACK_LIMIT = 5;

export function isUnderway(run: FlowRun): boolean {
  return run.waiting.kind !== 'nothing';
}

/** Replaces the current run with an empty one, on the active version. */
export function beginRun(turn: Turn, scope?: Scoped): FlowRun {
  turn.config = turn.active;
  turn.state.run = newRun(turn.uniqueKey(`${turn.number}`), turn.active.version, scope);
  turn.pass.startState = turn.run.state;
  turn.pass.moves = [];
  turn.pass.retryOf = turn.pass.check = undefined;
  return turn.run;
}

export function endRun(turn: Turn): void {
  if (turn.run.intent !== UNKNOWN) beginRun(turn);
}

export function interruptRun(turn: Turn): void {
  const stack = [...turn.state.stack, turn.run];
  const forgotten = stack.length > STACK_LIMIT && stack.find((run) => !waitsForOthers(run));
  turn.state.stack = stack.filter((run) => run !== forgotten);
}

/** A run that waits for the outside, an operator or news of a write is not waiting for the user to come back. */
export function waitsForOthers({ waiting, undoing, stalled }: FlowRun): boolean {
  return (
    waiting.kind === 'callback' ||
    !!undoing ||
    stalled?.outcome === 'unknown' ||
    stalled?.heldIn !== undefined
  );
}

/** Makes an interrupted run the current one. That waits in its place, if it is under way. */
export async function switchTo(turn: Turn, run: FlowRun): Promise<void> {
  if (run === turn.run) return;
  turn.state.stack = turn.state.stack.filter((other) => other !== run);
  if (isUnderway(turn.run)) interruptRun(turn);
  await resumeRun(turn, run);
  turn.pass.startState = run.state;
}

export async function resumeRun(turn: Turn, run: FlowRun): Promise<void> {
  turn.state.stack = turn.state.stack.filter((other) => other !== run);
  turn.state.run = run;
  await loadVersion(turn);
}

/** A run keeps the version that it began with. Outside any intent there is nothing to keep. */
export async function loadVersion(turn: Turn): Promise<void> {
  if (turn.run.intent === UNKNOWN) turn.run.version = turn.active.version;
  const { version } = turn.run;
  turn.config = version === turn.active.version ? turn.active : await turn.host.archive.config(version);
}

/** Moves the run. One "yes" answers one question, so a further state that asks for its own does not see it. */
export function changeState(turn: Turn, state: string): void {
  const { run, pass } = turn;
  run.state = state;
  pass.moves.push(state);
  if (pass.signals.dialogue_act !== 'AFFIRM') return;
  const confirming = turn.awaits === 'confirmation' || isStall(turn.awaits);
  const asksAnew = confirming
    ? state !== run.confirmations.at(-1)?.state && turn.interaction.allows.includes('affirm')
    : asksForConfirmation(turn);
  if (asksAnew) {
    pass.signals.dialogue_act = 'ANSWER';
    pass.signals.routing_decision = 'HANDLE_AS_ANSWER';
    pass.signals.policy_decision = 'RECLASSIFY_INTENT';
  }
}

/** Moves to another intent in mid-turn. The state stays, and so do the slots that the new intent also has. */
export function changeIntent(turn: Turn, intent: string): void {
  const { config, run: before } = turn;
  const startsFlow = !turn.schema && !isUnderway(before);
  const run = Object.assign(beginRun(turn, { intent, state: before.state }), {
    version: before.version,
    params: before.params,
    sensitive: before.sensitive,
  });
  turn.config = config;
  turn.pass.opening ||= startsFlow;
  const forms = config.schemas.rows.filter((row) => row.intent === intent).map(({ form }) => form);
  for (const [name, value] of Object.entries(before.slots)) {
    if (forms.some((form) => form.slot(name)?.accept(value).ok)) run.slots[name] = value;
  }
}
