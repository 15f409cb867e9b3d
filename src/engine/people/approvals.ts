/** Writes that wait for an operator. An approval covers one write, with the arguments that the operator saw. */
import { createHash } from 'node:crypto';
import type { CallPolicy } from '../contract/config.ts';
import { acceptedConfirmation, reopenConfirmation } from '../run/confirmation.ts';
import { UnusableValue } from '../../expressions/expression.ts';
import { describeCalls } from '../reply/what-stands.ts';
import { isGuarded } from '../calls/guarded.ts';
import { canonicalJson, type JsonObject } from '../../data/json.ts';
import { revealed } from '../masking/secrets.ts';
import type { Approval, Call, ConversationState, FlowRun } from '../contract/state.ts';
import type { Turn } from '../turn/turn.ts';
import { templateScope } from '../convengine/view.ts';
import { awaitedBy } from '../contract/waiting.ts';
import { undecidedApprovals } from '../run/decision.ts';
import { argumentsOf } from '../calls/write-keys.ts';

/** The approvals that hold the run up. An edit, a cancel or a reset withdraws them. */
export function awaitedApprovals(run: FlowRun): Approval[] {
  return awaitedBy(run).kind === 'approval' ? undecidedApprovals(run) : [];
}

export function isOverdue({ input }: Turn, { expiresAt }: Approval): boolean {
  return input.now >= (expiresAt ?? Infinity);
}

/** Whether the write is held back. If so, an approval is requested, unless one is open for it. */
export function holdForApproval(turn: Turn, call: Call, policy: CallPolicy, writeKey: string): boolean {
  const { run } = turn;
  const args = argumentsOf(call);
  const covers = createHash('sha256')
    .update(canonicalJson([writeKey, args]))
    .digest('hex')
    .slice(0, 32);
  if (run.approvals?.some((given) => given.granted && given.covers === covers && !isOverdue(turn, given)))
    return false;
  const open = awaitedApprovals(run).find((asked) => asked.covers === covers);
  // The message that made it sensitive is not the one that asks again.
  const guarded = open ? !turn.pass.signals.approval_granted : isGuarded(turn, call);
  if (!guarded && !meetsCondition(turn, policy, args)) return false;

  const approval: Approval = {
    id: turn.uniqueKey(`approval-${turn.number}`).replace('#', '-'),
    covers,
    step: call.step,
    action: call.name,
    description: describeCalls(turn, [call])[0]!,
    args,
    since: turn.input.now,
    expiresAt: turn.after(turn.settings['turnkeep.approval.ttl-minutes']),
    ...(revealed(call) && { takesSecret: true }),
    ...open,
    askedIn: turn.number,
  };
  run.approvals = [...(run.approvals ?? []).filter(({ step }) => step !== call.step), approval];
  if (!open) turn.audit('APPROVAL_REQUESTED', { approvalId: approval.id, action: call.name, args });
  return true;
}

/** Whether the user's "yes" or "try again" can do nothing. Where the guardrail holds the write, a rule may yet grant it. */
export function onlyOperatorHelps({ run, settings }: Turn): boolean {
  const rulesMayGrant = settings['convengine.flow.guardrail.require-approval-for-sensitive-actions'];
  return awaitedApprovals(run).some(({ takesSecret }) => takesSecret || !rulesMayGrant);
}

/** The user has begun a change. Whatever comes of it, the write needs a new "yes" and a new approval. */
export function releaseHold(turn: Turn): void {
  const { run } = turn;
  if (run.stalled?.heldIn === undefined || run.stalled.outcome === 'unknown') return;
  delete run.stalled;
  if (acceptedConfirmation(turn)) reopenConfirmation(turn);
}

/** The user was promised an answer, so they are told when a change of theirs has taken the request back. */
export function noteWithdrawal(turn: Turn): void {
  const { input, run } = turn;
  const before = [input.state?.run, ...(input.state?.stack ?? [])].find((one) => one?.id === run.id);
  if (!before || input.message.event || run.undoing || turn.awaits === 'nothing') return;
  const stands = ({ id }: Approval): boolean =>
    awaitedApprovals(run).some((still) => still.id === id) || turn.writes.length > 0;
  if (!awaitedApprovals(before).every(stands)) turn.notices.unshift(turn.say('approvalWithdrawn'));
}

/** A decision is taken once, even by a turn that then fails. So after a failure each request is a new one. */
export function askAnew({ run, stack }: ConversationState): void {
  for (const approval of [run, ...stack].flatMap(awaitedApprovals))
    approval.id = approval.id.replace(/(?:_(\d+))?$/, (_, count = '1') => `_${Number(count) + 1}`);
}

/** A condition that cannot be judged counts as met. */
function meetsCondition(turn: Turn, { needsApproval }: CallPolicy, args: JsonObject): boolean {
  if (typeof needsApproval !== 'object') return needsApproval ?? false;
  try {
    return needsApproval.test(templateScope(turn, { args }));
  } catch (error) {
    if (error instanceof UnusableValue) return true;
    throw error;
  }
}
