import {
  ActivityFailure,
  ApplicationFailure,
  isCancellation,
  proxyActivities,
  proxyLocalActivities,
  sleep,
} from '@temporalio/workflow';
import type { Failure } from '../effects/effects.ts';
import type { Activities, Advance, AdvanceInput, EffectRef, EffectReport } from './messages.ts';

/** Heartbeats find a dead worker. An attempt bounds its own call, and may wait out a database outage. */
const WATCHED = { heartbeatTimeout: '5s', startToCloseTimeout: '1 day' } as const;
const ACTIVITY = {
  model: 'callModel',
  tool: 'callTool',
  task: 'runTask',
  afterwards: 'runAfterwards',
} as const;

const advancing = (summary: string): Record<'local' | 'patient', Activities['advanceTurn']> => ({
  local: proxyLocalActivities<Activities>({
    summary,
    startToCloseTimeout: '10s',
    retry: { maximumAttempts: 2, initialInterval: '100ms' },
  }).advanceTurn,
  patient: proxyActivities<Activities>({
    summary,
    heartbeatTimeout: WATCHED.heartbeatTimeout,
    startToCloseTimeout: '2 minutes',
    retry: { initialInterval: '200ms', maximumInterval: '2s' },
  }).advanceTurn,
});

const [TAKING, GOING_ON] = [advancing('take a turn'), advancing('go on with the turn')];

/**
 * Local activities in a row share one workflow task, during which Temporal holds signals and queries back. At 100
 * held signals it discards the task, and with it the count of turns that leads to continue-as-new.
 */
const LOCAL_IN_A_ROW = 20;

/**
 * `streak` counts the calls since the workflow last waited. A regular activity ends a long streak, and waits out
 * an outage, as local retries would grow the history.
 */
export async function advanceTurn(input: AdvanceInput, streak: number): Promise<Advance> {
  const { local, patient } = input.reports.length > 0 ? GOING_ON : TAKING;
  if (streak % LOCAL_IN_A_ROW === 0) return await patient(input);
  try {
    return await local(input);
  } catch (error) {
    if (isCancellation(error)) throw error;
    return await patient(input);
  }
}

/** The pause before an effect that was handed back is offered again. The first offers may find another worker. */
const OFFER_PAUSES_MS = [0, 0, 500, 1000, 2000, 4000, 8000];

/** Runs an effect under its retry policy. Running out of retries is an outcome like any other. */
export async function runEffect(conversationId: string, effect: EffectRef): Promise<EffectReport[]> {
  const { messageId, key } = effect;
  try {
    for (let offers = 0, used = 0; ; offers++) {
      const outcome = await activityFor(effect, offers, used)({ conversationId, messageId, key });
      if (outcome?.kind !== 'handedBack') return outcome ? [{ messageId, key, outcome }] : [];
      used += outcome.attempts;
      const pauseMs = OFFER_PAUSES_MS[Math.min(offers, OFFER_PAUSES_MS.length - 1)]!;
      // Spread out, so that calls which were handed back together do not come back together.
      if (pauseMs > 0)
        await sleep(Math.ceil(pauseMs * (0.5 + Math.random())), { summary: 'wait for a worker' });
    }
  } catch (error) {
    if (isCancellation(error)) throw error;
    return [{ messageId, key, outcome: { kind: 'failed', error: failureOf(error) } }];
  }
}

function activityFor(
  { kind, retry, summary }: EffectRef,
  offers: number,
  used: number,
): Activities['callTool'] {
  return proxyActivities<Activities>({
    ...WATCHED,
    summary: `${kind === 'afterwards' ? 'after the reply:' : kind} ${summary}`,
    // Eager dispatch would give it to this workflow's own worker every time.
    allowEagerDispatch: offers === 0,
    // Temporal would refuse a policy below these, and so block the conversation.
    retry: {
      maximumAttempts: Math.max(retry.maxAttempts - used, 1),
      initialInterval: Math.max(retry.initialBackoffMs, 1),
      backoffCoefficient: Math.max(retry.backoffMultiplier, 1),
      maximumInterval: Math.max(retry.maxBackoffMs, retry.initialBackoffMs, 1),
    },
  })[ACTIVITY[kind]];
}

function failureOf(error: unknown): Failure {
  const cause = error instanceof ActivityFailure ? error.cause : error;
  const reported =
    cause instanceof ApplicationFailure ? (cause.details?.[0] as Failure | undefined) : undefined;
  return (
    reported ?? {
      code: 'CALL_INTERRUPTED',
      message: cause instanceof Error ? cause.message : 'No answer',
      final: false,
    }
  );
}
