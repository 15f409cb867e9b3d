import { isUnderway, switchTo } from '../run/flow-runs.ts';
import { describeCalls } from '../reply/what-stands.ts';
import { endsApproval, onApprovalEnded } from '../people/decisions.ts';
import { isOpen, callbacksOf } from '../plans/late-answer.ts';
import type { FlowRun } from '../contract/state.ts';
import { stop, type Step, type StepOutcome } from '../turn/step.ts';
import { passTime } from '../turn/timers.ts';
import type { ConversationEvent } from '../contract/turn-contract.ts';
import type { Turn } from '../turn/turn.ts';
import { retryStalled } from './correction.ts';
import { nobodyCame, operatorActs } from './hand-off.ts';
import { wait } from '../run/decision.ts';

type RunEvent = Exclude<ConversationEvent, { kind: 'operator' }>;

/** Takes a turn that no user began: a deadline, a callback, the settling of a write, or an operator's act. */
export const conversationEvent: Step = {
  name: 'ConversationEventStep',
  async run(turn) {
    const { event } = turn.message;
    if (!event) return;
    if (event.kind === 'operator') return operatorActs(turn, event);
    const run = [turn.run, ...turn.state.stack].find((candidate) => receives(turn, candidate, event));
    turn.audit('CONVERSATION_EVENT', { ...event, awaited: run !== undefined });
    if (!run && event.kind === 'timer') {
      turn.idle = true;
      if (turn.input.now >= (turn.state.handoff?.givesUpAt ?? Infinity)) return nobodyCame(turn);
      return stop(turn, passTime(turn));
    }
    if (!run) return stop(turn, event.kind === 'settled' ? settledText(turn, event) : '');
    await switchTo(turn, run);
    delete turn.state.clarification;
    turn.pass.startState = run.state;
    return await goOn(turn, event);
  },
};

/** Gives the event to the run, if it is that run's. */
function receives(turn: Turn, run: FlowRun, event: RunEvent): boolean {
  if (endsApproval(turn, run, event)) return true;
  if (event.kind === 'approval') return false;
  if (event.kind === 'settled') {
    const { outcome, writeKey = event.writeKey, call } = run.stalled ?? {};
    // A message that was ahead of the event in the inbox may already have met the failure.
    const awaited =
      outcome === 'unknown' || (outcome === event.outcome && run.stalled?.writeKey !== undefined);
    return awaited && writeKey === event.writeKey && call?.name === event.tool;
  }
  const callback = callbacksOf(run).find((one) =>
    event.kind === 'timer'
      ? isOpen(one) && one.deadline <= turn.input.now
      : one.id === event.wait && one.result === undefined && !one.over,
  );
  if (callback) Object.assign(callback, event.kind === 'timer' ? { over: true } : { result: event.result });
  return callback !== undefined && isUnderway(run);
}

/** The run goes on from the call that it waited at. A write that was settled as failed is not sent again unasked. */
async function goOn(turn: Turn, event: RunEvent): Promise<StepOutcome> {
  const { run, pass } = turn;
  const refusal = endsApproval(turn, run, event) && onApprovalEnded(turn, event);
  if (refusal) return refusal;
  if (event.kind === 'settled' && event.outcome === 'failed') {
    run.stalled!.outcome = 'failed';
    return wait(run, `${settledText(turn, event)} ${turn.say('offerRetry')}`);
  }
  if (event.kind === 'settled') run.stalled!.settled = true;
  pass.understanding.understood = true;
  pass.signals.dialogue_act = 'ANSWER';
  run.misses = 0;
  const halted = run.stalled && (await retryStalled(turn));
  return halted || 'routed';
}

function settledText(turn: Turn, { tool, outcome }: ConversationEvent & { kind: 'settled' }): string {
  const [request] = describeCalls(turn, [{ kind: 'tool', name: tool, step: tool, args: {}, uses: [] }]);
  return turn.say(outcome === 'succeeded' ? 'settledDone' : 'settledNotDone', { request: request! });
}
