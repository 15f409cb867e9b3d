/** Decides what a run waits for once the steps are through, and applies that. Nothing else begins a wait. */
import type { Response } from '../contract/config.ts';
import { names } from '../../expressions/templates/template.ts';
import { UNKNOWN } from '../contract/scope-index.ts';
import { askedBy, awaitedBy, isStall, type Awaiting } from '../contract/waiting.ts';
import { isSecret } from '../masking/secrets.ts';
import { dueCheck } from '../message/checks.ts';
import { askForTheRest } from '../reply/named-slots.ts';
import type { Turn } from '../turn/turn.ts';
import { acceptedConfirmation, asksForConfirmation } from './confirmation.ts';
import { ask, stalledOn, type Decision } from './decision.ts';
import { endRun } from './flow-runs.ts';

/** What the run waits for by its state and its values alone. */
export function impliedWait(turn: Turn): Awaiting {
  const { run, missing } = turn;
  if (run.stalled && !missing.some((name) => isSecret(turn, name))) return stalledOn(run);
  if (turn.interaction.mode === 'FINAL') return { kind: 'nothing' };
  if (missing.length > 0) return { kind: 'slots', slots: missing };
  const answered =
    turn.pass.signals.pending_action_result === 'EXECUTED' && acceptedConfirmation(turn)?.state === run.state;
  return { kind: asksForConfirmation(turn) && !answered ? 'confirmation' : 'nothing' };
}

/** The decision that takes the place of `response`, which is that of the run's state, if one does. */
export function decisionOf(turn: Turn, response: Response | undefined): Decision | undefined {
  const { run, pass } = turn;
  const { decision } = pass;
  // Rules that took the run away from a failure have dealt with it, unless the new state offers the retry.
  const routed = pass.failed && run.state !== (decision?.unlessLeft ?? run.state);
  if (routed && run.stalled?.outcome === 'failed' && !turn.interaction.allows.includes('retry'))
    delete run.stalled;
  const check = dueCheck(turn, () => (turn.awaits === 'callback' ? { kind: 'callback' } : impliedWait(turn)));
  const own = decision ? (holds(turn, decision, response) ? decision : undefined) : standing(turn);
  return check ?? own ?? askForTheRest(turn, response);
}

export function settle(turn: Turn, next: Decision['next'], question: string): void {
  const { run, input, message } = turn;
  const before = input.state?.run;
  const awaited: Exclude<typeof next, { kind: 'end' }> = next.kind === 'end' ? { kind: 'nothing' } : next;
  const { askedIn } = run.waiting;
  const asking = { question: awaited.kind === 'nothing' ? '' : question, askedAt: input.now, askedIn };
  run.waiting = Object.assign(asking, awaited);
  const askedAgain =
    before?.id === run.id &&
    before.state === run.state &&
    (turn.awaits === 'slots'
      ? turn.asked.every((name) => askedBy(before).includes(name))
      : awaitedBy(before).kind !== 'slots');
  // A sender's stamp leaves out the replies to events, and so cannot show that one of those was not seen.
  const askedNow = message.event || awaited.kind === 'nothing' ? undefined : input.number;
  run.waiting.askedIn = askedAgain ? askedIn : askedNow;
  if (next.kind === 'end') endRun(turn);
}

/** A question in the engine's own words is asked again, so long as nothing has happened to the run. */
function standing(turn: Turn): Decision | undefined {
  const { run, pass, awaits, input } = turn;
  const { question } = run.waiting;
  const stands =
    (isStall(awaits) && run.stalled) ||
    (awaits === 'callback' && pass.signals.mcp_status !== 'ANSWER') ||
    (awaits === 'change' && !pass.understanding.understood && input.state?.run.waiting.kind !== 'check');
  if (!stands || turn.hasMoved || !question || pass.signals.mcp_status === 'ASKING') return undefined;
  if (awaits === 'change') return ask('change', turn.asked, question);
  return { next: awaits === 'callback' ? { kind: awaits } : stalledOn(run), text: question };
}

/** Whether a decision still holds after the rules that came later in the turn. */
function holds(turn: Turn, { next, unlessLeft, unlessNamed }: Decision, response?: Response): boolean {
  const { run, pass } = turn;
  const ends = next.kind === 'end';
  // Outside any flow, a rule may enter an intent. Inside one, the caller's data may fill slots.
  const movedOn =
    unlessLeft === UNKNOWN ? run.intent !== UNKNOWN : pass.slotsChanged && !pass.failed && !ends;
  // A cancel holds unless the rules ended the flow themselves.
  if (unlessLeft !== undefined && (run.state !== unlessLeft || movedOn))
    return ends && pass.has('cancel') && impliedWait(turn).kind !== 'nothing';
  if (!unlessNamed || !response) return true;
  const prompts = response.type === 'DERIVED' && turn.input.hasModel ? turn.config.prompts.inForce(run) : [];
  const aware = [response.exact, ...prompts.map(({ user }) => user)].some((text) => names(text, unlessNamed));
  return !aware && !(pass.failed && turn.interaction.mode === 'ERROR');
}
