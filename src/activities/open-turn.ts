import { runDurably, type Journal } from '../engine/drivers/durable.ts';
import type { Outcome } from '../engine/effects.ts';
import { failedTurn } from '../engine/failed-turn.ts';
import { storable, type Json } from '../engine/json.ts';
import type { TurnInput, TurnLog, TurnResult } from '../engine/turn-contract.ts';
import { ring } from '../store/doorbell.ts';
import { recentTurns, type Loaded, type OpenTurn, type Pin, type Timings } from '../store/load-turn.ts';
import { driverError, isOutage } from '../store/outages.ts';
import { commitTurn, suspendTurn, type Progress } from '../store/save-turn.ts';
import type { EffectRef, EffectReport } from '../workflows/messages.ts';
import type { Services } from './services.ts';
import { finalOutcome } from './write-once.ts';

/** Temporal allows a summary 400 bytes. */
const SUMMARY_CHARACTERS = 100;

export type Taken = Loaded & { open: OpenTurn; startedAt: number; loadMs: number };

export type Saved =
  | { kind: 'suspended'; effects: EffectRef[] }
  | { kind: 'committed'; result: TurnResult; waiting: number }
  | { kind: 'overtaken' };

/** Runs the engine over the turn's journal and saves how far it got. Only an outage is thrown. */
export async function runOpenTurn(services: Services, taken: Taken, reports: EffectReport[]): Promise<Saved> {
  const { conversationId, revision, open } = taken;
  const pin = open.pin ?? { version: taken.activeVersion, now: taken.startedAt, hasModel: !!services.model };
  const journal = open.journal ?? { entries: {} };
  const start: Progress = {
    conversationId,
    revision,
    turn: open,
    pin,
    journal,
    timings: timingsSoFar(taken),
    events: [],
  };
  const after = ({ steps, events }: TurnLog): Progress => ({
    ...start,
    timings: { ...start.timings, steps, savedAt: Date.now() },
    events: events.slice(open.audited),
  });
  const fail = (errorCode: string, message: string): Promise<Saved> => {
    const events = [
      { stage: 'ENGINE_KNOWN_FAILURE', step: 'PersistConversationStep', payload: { errorCode, message } },
    ];
    return commit(services, { ...start, events }, failedTurn(taken.state, errorCode, message));
  };

  if (pin.version === null) {
    return fail('NO_CONFIGURATION', 'No configuration is published. Run "turnkeep config apply PACK".');
  }
  try {
    await enterOutcomes(services, taken, journal, reports);
    const run = await runDurably(await inputOf(services, taken, pin, pin.version), journal, {
      extensions: services.toolbox.extensions,
      archive: {
        config: (version) => services.configs.get(version),
        recentTurns: (afterTurn, limit) => recentTurns(services.database, conversationId, afterTurn, limit),
      },
    });
    return run.kind === 'finished'
      ? await commit(services, after(run.log), run.result)
      : await suspend(services, { ...after(run.log), journal: run.journal }, run.pending);
  } catch (error) {
    if (isOutage(error)) throw error;
    const cause = driverError(error).message;
    services.log.error({ conversationId, turn: open.number, cause }, 'A turn could not be run or saved');
    return fail(
      'CONVERSATION_PERSIST_FAILED',
      "The turn could not be run or saved. The worker's log says why.",
    );
  }
}

async function enterOutcomes(
  { database }: Services,
  { conversationId, open }: Taken,
  journal: Journal,
  reports: EffectReport[],
): Promise<void> {
  for (const { messageId, key, outcome } of reports) {
    const entry = messageId === open.messageId ? journal.entries[key] : undefined;
    if (!entry || entry.outcome) continue;
    const effect = { conversationId, turn: open.number, request: entry.request };
    entry.outcome = storable((await finalOutcome(database, effect, outcome)) as Json) as Outcome;
  }
}

async function inputOf({ configs }: Services, taken: Taken, pin: Pin, version: number): Promise<TurnInput> {
  const { conversationId, nonce, state, open } = taken;
  const { content, messageId, seenTurn, inputParams } = open;
  return {
    conversationId,
    nonce,
    state,
    number: open.number,
    now: pin.now,
    hasModel: pin.hasModel,
    config: await configs.get(version),
    message: { ...content, id: messageId, seenTurn, ...(inputParams && { inputParams }) },
  };
}

/** A re-run takes microseconds, so the time since the suspension is credited to the step that was waiting. */
function timingsSoFar({ open: { timings }, startedAt, loadMs }: Taken): Timings {
  if (!timings) return { loadMs, steps: [], waitsMs: {}, savedAt: startedAt };
  const index = timings.steps.findLastIndex(({ status }) => status === 'RUNNING');
  const waitedMs = (timings.waitsMs[index] ?? 0) + Math.max(startedAt - timings.savedAt, 0);
  return { ...timings, waitsMs: { ...timings.waitsMs, [index]: waitedMs } };
}

async function suspend({ database }: Services, progress: Progress, pending: string[]): Promise<Saved> {
  if (!(await suspendTurn(database, progress))) return { kind: 'overtaken' };
  ring(database, progress.conversationId, progress.turn.number - 1);
  const effects = pending.map((key) => {
    const { kind, name, retry } = progress.journal.entries[key]!.request;
    return {
      kind,
      key,
      retry,
      messageId: progress.turn.messageId,
      summary: name.slice(0, SUMMARY_CHARACTERS),
    };
  });
  return { kind: 'suspended', effects };
}

async function commit({ database }: Services, progress: Progress, result: TurnResult): Promise<Saved> {
  const waiting = await commitTurn(database, progress, result);
  if (waiting === undefined) return { kind: 'overtaken' };
  ring(database, progress.conversationId, progress.turn.number);
  return { kind: 'committed', result, waiting };
}
