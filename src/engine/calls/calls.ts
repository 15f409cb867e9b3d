/** The effect boundary: every tool and task is called through here, whoever asks for it. */
import { turnAccess } from '../turn/access.ts';
import { claimObjection, NOT_AUTHORIZED, objectionToCall } from './authorization.ts';
import type { CallPolicy } from '../contract/config.ts';
import { acceptedConfirmation, hasLapsed } from '../run/confirmation.ts';
import type { CallFault, CallResult } from './call-result.ts';
import type { RetryPolicy } from '../../effects/effects.ts';
import { sameJson, type JsonObject } from '../../data/json.ts';
import { awaitedApprovals, holdForApproval } from '../people/approvals.ts';
import { findRecord, recordCall, repeatCalls } from '../run/records.ts';
import { revealed } from '../masking/secrets.ts';
import type { Settings } from '../contract/settings/settings.ts';
import type { Call } from '../contract/state.ts';
import { withCallerParams } from './task-call.ts';
import type { Turn } from '../turn/turn.ts';
import { checksCode, writeKey, stalledKey } from './write-keys.ts';

export function defaultBounds(settings: Settings): { timeoutMs: number; retry: RetryPolicy } {
  return {
    timeoutMs: settings['convengine.mcp.http-api.defaults.read-timeout-ms'],
    retry: {
      maxAttempts: settings['convengine.mcp.http-api.defaults.max-attempts'],
      initialBackoffMs: settings['convengine.mcp.http-api.defaults.initial-backoff-ms'],
      backoffMultiplier: settings['convengine.mcp.http-api.defaults.backoff-multiplier'],
      maxBackoffMs: settings['convengine.mcp.http-api.defaults.max-backoff-ms'],
    },
  };
}

export function policyOf(turn: Turn, { kind, name }: Pick<Call, 'kind' | 'name'>): CallPolicy | undefined {
  if (kind === 'tool') return turn.config.toolByCode.get(name.toLowerCase());
  const { tasks } = turn.host.extensions;
  const task = tasks.get(name) ?? tasks.get(name.split(':')[0]!);
  return task && { ...defaultBounds(turn.settings), ...task };
}

/** Whether the run has a result of this call that still holds. A write is never made twice. */
export function isMade(turn: Turn, call: Call): boolean {
  const made = findRecord(turn.run, call.step)?.made;
  if (made?.name !== call.name) return false;
  if (made.write && policyOf(turn, call)?.needsConfirmation) return true;
  const current = made.write || [null, acceptedConfirmation(turn)?.acceptedTurn].includes(made.acceptedTurn);
  return current && sameJson(made.args, call.args);
}

/** Makes the call, and keeps its result with the run or marks the run as stalled at it. */
export async function callAndObserve(turn: Turn, call: Call): Promise<CallResult> {
  const { run } = turn;
  const { result, writeKey } = await attempt(turn, call);
  if (result.kind === 'succeeded') {
    const acceptedTurn = acceptedConfirmation(turn)?.acceptedTurn ?? null;
    recordCall(run, { ...call, result: result.result, write: writeKey !== undefined, acceptedTurn });
    if (run.stalled?.call?.step === call.step) delete run.stalled;
  } else if (result.kind !== 'unconfirmed' && !isUnknownElsewhere(turn, call)) {
    // A call that is held back is kept too, so that an approval sends that very one.
    run.stalled =
      result.kind === 'denied'
        ? { call, outcome: 'held', heldIn: run.stalled?.heldIn }
        : { call, outcome: result.kind, writeKey };
    // The service may have kept its answer under this key, and would give it for the next code too.
    if (result.kind === 'failed' && checksCode(call))
      repeatCalls(run, ({ address }) => address === call.step);
  }
  return result;
}

/** Makes a call whose result the run does not keep. A confirmed write is kept all the same. */
export async function callOnce(turn: Turn, fresh: Call): Promise<CallResult> {
  const failed = turn.run.stalled?.call;
  // A retry sends what was sent before, and not the words "try again".
  const call = turn.pass.retryOf !== undefined && failed?.step === fresh.step ? failed : fresh;
  const policy = policyOf(turn, call);
  if (!policy || policy.safety === 'read' || !policy.needsConfirmation) {
    const { result } = await attempt(turn, call);
    if (result.kind === 'succeeded' && failed?.step === call.step) delete turn.run.stalled;
    return result;
  }
  if (!isMade(turn, call)) return await callAndObserve(turn, call);
  return { kind: 'succeeded', result: findRecord(turn.run, call.step)!.made!.result };
}

async function attempt(turn: Turn, call: Call): Promise<{ result: CallResult; writeKey?: string }> {
  const policy = policyOf(turn, call);
  const supposed = turn.host.suppose?.outcome(turn, call, policy);
  if (supposed) return { result: supposed, writeKey: policy?.safety === 'read' ? undefined : call.step };
  const tool = call.kind === 'tool' ? turn.config.toolByCode.get(call.name.toLowerCase()) : undefined;
  if (!policy) return refused('NOT_REGISTERED', `There is no ${call.kind} named ${call.name}.`);
  if (tool && turn.active.disabledTools.has(tool.code.toLowerCase())) {
    return refused('TOOL_DISABLED', `${tool.code} is disabled.`);
  }
  // An undo, or a second look at a write that may have been sent, follows from a call that was allowed.
  if (!call.undoes && !unknownKey(turn, call)) {
    const objection =
      (tool && claimObjection(turn, tool, call)) ??
      (await objectionToCall(turn, call, () => turnAccess(turn, callOnce)));
    if (objection) {
      turn.audit('CALL_NOT_AUTHORIZED', { action: call.name, reason: objection });
      return { result: { kind: 'failed', error: { code: NOT_AUTHORIZED, message: objection, final: true } } };
    }
  }

  const secret = revealed(call);
  const args = secret?.args ?? call.args;
  const problem = tool?.checkArgs(args);
  if (problem) return refused('INVALID_ARGUMENTS', `The arguments of ${call.name} are invalid: ${problem}`);

  const { safety, timeoutMs, retry } = policy;
  const permit: { writeKey?: string } | CallFault = safety === 'read' ? {} : permitWrite(turn, call, policy);
  if ('kind' in permit) return { result: permit };
  const masking = secret && { secret: { maskedArgs: call.args, values: secret.values } };
  const { claims } = turn.state;
  const request = {
    name: call.name,
    args,
    safety,
    timeoutMs,
    retry,
    ...permit,
    ...masking,
    ...(call.transient && !turn.run.firstKeys && { transient: true as const }),
    ...(claims && { claims }),
  };
  const key = turn.uniqueKey(`${call.kind}:${call.name}`);
  const result = await (tool
    ? turn.host.effects.tool(key, { ...request, kind: 'tool', target: tool.target })
    : turn.host.effects.task(key, { ...request, kind: 'task', args: withCallerParams(turn, call.args) }));
  if (safety !== 'read' && (result.kind === 'succeeded' || result.kind === 'unknown')) turn.writes.push(call);
  return { result, ...permit };
}

function permitWrite(turn: Turn, call: Call, policy: CallPolicy): { writeKey: string } | CallFault {
  // It may have been sent under this key, so finding out is not a new write.
  const sent = unknownKey(turn, call);
  if (sent) return { writeKey: sent };
  if (call.undoes) return { writeKey: writeKey(turn, call, { run: turn.run.id }) };
  const grounds = groundsFor(turn, call, policy);
  if (!grounds) return { kind: 'unconfirmed' };
  const key = writeKey(turn, call, grounds);
  return holdForApproval(turn, call, policy, key) ? { kind: 'denied' } : { writeKey: key };
}

function unknownKey(turn: Turn, call: Call): string | undefined {
  return turn.run.stalled?.outcome === 'unknown' ? stalledKey(turn, call) : undefined;
}

/** What the user did that allows the write. */
function groundsFor(turn: Turn, call: Call, { needsConfirmation }: CallPolicy): JsonObject | undefined {
  if (!needsConfirmation) {
    // A retry stands for the message that failed, so the writes that it did make keep their keys.
    const message = turn.pass.retryOf ?? turn.message.id;
    return { message, args: call.kind === 'task' ? call.args.args! : call.args };
  }
  const confirmation = acceptedConfirmation(turn);
  if (!confirmation) return undefined;
  const held = awaitedApprovals(turn.run).some(({ step }) => step === call.step);
  return held || !hasLapsed(turn, confirmation) ? { confirmation: confirmation.id } : undefined;
}

function isUnknownElsewhere({ run }: Turn, call: Call): boolean {
  return run.stalled?.outcome === 'unknown' && run.stalled.call?.step !== call.step;
}

function refused(code: string, message: string): { result: CallResult } {
  return { result: { kind: 'failed', error: { code, message } } };
}
