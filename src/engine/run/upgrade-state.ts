/** Opens a conversation's state that was stored in an earlier format. */
import { DEFAULT_SETTINGS } from '../contract/settings/settings.ts';
import {
  confirmationAddress,
  STATE_FORMAT,
  type Call,
  type ConversationState,
  type FlowRun,
  type MadeCall,
  type Callback,
} from '../contract/state.ts';
import type { Waiting } from '../contract/waiting.ts';
import { stalledOn } from './decision.ts';
import { recordCall, recordOf } from './records.ts';

/** In format 1 a run had a list or a count for each kind of thing that a step produces. */
interface RunInFormat1 extends Omit<FlowRun, 'steps' | 'waiting'>, Omit<Waiting, 'kind'> {
  awaiting: 'nothing' | 'slots' | 'confirmation' | 'change' | 'retry' | 'result';
  asked: string[];
  observations: MadeCall[];
  declined?: string[];
  said?: string[];
  rounds?: Record<string, number>;
  resends?: Record<string, number>;
  waits?: (Callback & { step: string })[];
}

export interface StateInFormat1 extends Omit<ConversationState, 'format' | 'run' | 'stack'> {
  format?: undefined;
  run: RunInFormat1;
  stack: RunInFormat1[];
}

/** A write's key is made from its step, its round and its confirmation, and all three carry over. */
export function upgradeState(stored: ConversationState | StateInFormat1): ConversationState {
  if (stored.format !== undefined) return stored;
  const { handoff } = stored;
  const run = upgradeRun(stored.run);
  if (handoff) run.waiting.paused = true;
  return {
    ...stored,
    format: STATE_FORMAT,
    ...(handoff?.operator === null && {
      handoff: { ...handoff, givesUpAt: byDefault(handoff.since, 'handoff.wait') },
    }),
    run,
    stack: stored.stack.map(upgradeRun),
  };
}

const byDefault = (since: number, span: 'handoff.wait' | 'approval.ttl'): number =>
  since + DEFAULT_SETTINGS[`turnkeep.${span}-minutes`] * 60_000;

function upgradeRun(stored: RunInFormat1): FlowRun {
  const { observations, declined = [], said = [], rounds = {}, resends = {}, waits = [], ...rest } = stored;
  const { awaiting, asked, question, askedIn, askedAt, dormant, ...kept } = rest;
  const steps = said.map((text, at) => ({ address: `said:${at}`, said: text }));
  const run: FlowRun = {
    ...kept,
    steps,
    firstKeys: true,
    waiting: { kind: 'nothing', question, askedIn, askedAt, dormant },
  };
  run.approvals &&= run.approvals.map((asked) => ({
    ...asked,
    expiresAt: byDefault(asked.since, 'approval.ttl'),
  }));
  for (const [step, round] of Object.entries(rounds)) recordOf(run, step).round = round;
  for (const [step, count] of Object.entries(resends)) recordOf(run, step).resends = count;
  for (const { step, ...wait } of waits) recordOf(run, step).wait = wait;
  for (const state of declined) recordOf(run, confirmationAddress(state)).declined = Object.keys(run.slots);
  for (const made of observations) recordCall(run, withOrigin(made));

  const { stalled } = run;
  if (stalled) {
    const held = stalled.outcome === 'failed' && stalled.heldIn !== undefined;
    run.stalled = {
      ...stalled,
      call: stalled.call && withOrigin(stalled.call),
      ...(held && { outcome: 'held' }),
    };
  }
  const awaited =
    awaiting === 'retry' ? stalledOn(run) : { kind: awaiting === 'result' ? 'callback' : awaiting };
  Object.assign(run.waiting, awaited, (awaiting === 'slots' || awaiting === 'change') && { slots: asked });
  const unsure = stalled?.outcome === 'unknown' && stalled.call ? [{ ...stalled.call, write: true }] : [];
  // The branches that were taken were not stored. The plan's next walk adds them.
  const calls: (Call & Partial<MadeCall>)[] = [...observations, ...unsure];
  for (const [at, { step, write, transient, acceptedTurn = Infinity, as }] of calls.entries()) {
    if (!write || transient || as !== step) continue;
    const given = run.confirmations.filter(
      (one) => one.acceptedTurn && one.acceptedTurn <= (acceptedTurn ?? 0),
    );
    recordOf(run, step).follows = [
      ...calls.slice(0, at).map((earlier) => earlier.step),
      ...given.map(({ state }) => confirmationAddress(state)),
    ];
  }
  return run;
}

/** Format 1 told where a call came from only by the start of its step's name. */
function withOrigin<Stored extends Call>(call: Stored): Stored {
  const [, kind, name = ''] = /^(rule|action):(.*):[^:]*$/.exec(call.step) ?? [];
  if (kind === 'rule') return { ...call, origin: { kind, id: Number(name) } };
  if (kind === 'action') return { ...call, origin: { kind, key: name } };
  return call.step.startsWith('direct:') ? { ...call, origin: { kind: 'request' } } : call;
}
