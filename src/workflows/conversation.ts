import {
  condition,
  defineQuery,
  defineSignal,
  makeContinueAsNewFunc,
  setHandler,
  sleep,
  workflowInfo,
} from '@temporalio/workflow';
import { advanceTurn, runEffect } from './activity-calls.ts';
import { Alarm } from './alarm.ts';
import { updateAttributes, updateDetails } from './display.ts';
import {
  STATUS,
  USER_TURN,
  WAKE,
  WORKFLOW_TASK_TIMEOUT,
  type ConversationOptions,
  type EffectReport,
  type Status,
} from './messages.ts';
import { SignalQueue } from './signal-queue.ts';

const IDLE_MS = 7 * 24 * 60 * 60 * 1000;
const TURNS_PER_RUN = 200;
const EVENTS_PER_RUN = 1000;
const REJECTIONS_SHOWN = 20;
/** Ten years in milliseconds. Temporal refuses a timer that is absurdly long. */
const MAX_OPTION = 3.2e11;

/**
 * One conversation, whose id is the workflow's. Messages, journal and state are in the database, so a run may
 * end at any point and the next one goes on from there. It only orders the work and retries it.
 */
export async function conversation(options?: ConversationOptions): Promise<void> {
  const conversationId = workflowInfo().workflowId;
  const idleMs = positive(options?.idleMs) ?? IDLE_MS;
  const turnsPerRun = positive(options?.turnsPerRun) ?? TURNS_PER_RUN;
  const signals = new SignalQueue();
  const status: Status = {
    intent: 'UNKNOWN',
    state: 'UNKNOWN',
    turn: 0,
    version: null,
    awaiting: 'a message',
    needsAttention: false,
    lastReply: null,
    inFlight: [],
    rejected: [],
  };
  setHandler(defineSignal<[unknown]>(USER_TURN), (argument) => signals.add(argument));
  setHandler(defineQuery<Status>(STATUS), () => status);

  let due = true;
  const alarm = new Alarm(() => (due = true));
  let idleTimerRuns = false;
  let turns = 0;
  let streak = 0;
  setHandler(defineSignal(WAKE), () => void (due = true));

  async function runTurn(): Promise<void> {
    let reports: EffectReport[] = [];
    for (;;) {
      due = false;
      const advance = await advanceTurn({ conversationId, signals: signals.takeBatch(), reports }, ++streak);
      Object.assign(status, advance.standing);
      status.rejected = [...status.rejected, ...advance.rejected].slice(-REJECTIONS_SHOWN);
      status.inFlight = 'effects' in advance ? advance.effects.map((effect) => effect.summary) : [];
      updateDetails(status);
      if ('done' in advance) {
        if (advance.searchable) updateAttributes(status);
        due ||= !advance.done;
        alarm.set(advance.wakeAt);
        // One that the end of this run cuts short is not missed: the next supersedes it.
        for (const effect of advance.afterwards ?? []) runEffect(conversationId, effect).catch(() => {});
        return;
      }
      streak = 0;
      reports = (
        await Promise.all(advance.effects.map((effect) => runEffect(conversationId, effect)))
      ).flat();
    }
  }

  let activeAt = Date.now();
  for (;;) {
    if (due || !signals.isEmpty) {
      await runTurn();
      activeAt = Date.now();
      const { historyLength, continueAsNewSuggested } = workflowInfo();
      const long = ++turns > turnsPerRun || historyLength >= EVENTS_PER_RUN || continueAsNewSuggested;
      // Unanswered messages do not put this off: they are in the inbox, where the next run finds them.
      if (long && signals.isEmpty) {
        await makeContinueAsNewFunc<typeof conversation>({ workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT })({
          idleMs,
          turnsPerRun,
        });
      }
      continue;
    }
    if (alarm.at === null && !idleTimerRuns) {
      const remainingMs = activeAt + idleMs - Date.now();
      if (remainingMs <= 0) return;
      idleTimerRuns = true;
      // It is never cancelled, as that costs events. If there has been a turn since, it finds nothing to do.
      void sleep(remainingMs, { summary: 'close when idle' }).then(
        () => (idleTimerRuns = false),
        () => {},
      );
    }
    streak = 0;
    await condition(() => due || !signals.isEmpty || (alarm.at === null && !idleTimerRuns));
  }
}

function positive(value: unknown): number | undefined {
  return typeof value === 'number' && value >= 1 && value <= MAX_OPTION ? value : undefined;
}
