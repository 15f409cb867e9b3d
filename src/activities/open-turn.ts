import {
  failedTurn,
  isPrivate,
  runDurably,
  type AuditEvent,
  type Config,
  type DurableRun,
  type Extensions,
  type Journal,
  type TurnInput,
  type TurnResult,
} from '../engine/index.ts';
import type { Outcome } from '../effects/effects.ts';
import { storable, type Json } from '../data/json.ts';
import { recentTurns, searchTurns } from '../store/records/history.ts';
import type { Loaded, OpenTurn, Pin, Timings } from '../store/turns/load-turn.ts';
import { driverError, isOutage } from '../store/connection/outages.ts';
import type { Progress } from '../store/turns/save-turn.ts';
import { faultOf } from '../telemetry/faults.ts';
import type { EffectReport } from '../workflows/messages.ts';
import { LeftToAnother, refuseUnguarded } from './fitness.ts';
import { commit, commitFailure, salvage, suspend, type Saved } from './saves.ts';
import type { Services } from './services.ts';
import { finalOutcome } from './write-once.ts';

export type Taken = Loaded & { open: OpenTurn; startedAt: number; loadMs: number };

/** Runs the engine over the turn's journal and saves how far it got. It throws only at an outage, or `LeftToAnother`. */
export async function runOpenTurn(services: Services, taken: Taken, reports: EffectReport[]): Promise<Saved> {
  const { conversationId, nonce, revision, open } = taken;
  const pin: Pin = open.pin ?? {
    version: taken.activeVersion,
    now: Math.max(taken.startedAt, open.content.notBefore ?? 0),
    hasModel: !!services.model,
    publicUrl: services.publicUrl,
    digest: taken.digest,
  };
  const journal = open.journal ?? { entries: {} };
  const start: Progress = {
    conversationId,
    nonce,
    revision,
    turn: open,
    pin,
    journal,
    timings: timingsSoFar(taken),
    events: [],
  };
  if (pin.version === null) {
    const message = 'No configuration is published. Run "turnkeep config apply PACK".';
    return commitFailure(services, start, failedTurn(taken.state, 'NO_CONFIGURATION', message));
  }
  let finished: TurnResult | undefined;
  let discreet = taken.state?.concealed !== undefined;
  try {
    const { extensions, config } = await equip(services, taken.activeVersion, pin, pin.version);
    await enterOutcomes(services, taken, journal, reports);
    const input = await inputOf(services, taken, pin, pin.version);
    discreet = isPrivate(input);
    const run = await runDurably(input, journal, {
      extensions,
      archive: {
        config,
        recentTurns: (afterTurn, limit) => recentTurns(services.database, conversationId, afterTurn, limit),
        searchTurns: (text, afterTurn, limit) =>
          searchTurns(services.database, conversationId, text, afterTurn, limit),
      },
    });
    start.concealer = run.concealer;
    const progress = withLog(start, run);
    if (run.kind === 'suspended')
      return await suspend(services, { ...progress, journal: run.journal }, run.pending);
    finished = run.result;
    // A run that strayed from its journal may be shorter than the one that was audited, and must still say so.
    if (progress.events.length === 0 && !finished.reply.success) progress.events = run.log.events.slice(-1);
    return await commit(services, progress, finished);
  } catch (error) {
    if (isOutage(error) || error instanceof LeftToAnother) throw error;
    // An error's message can quote a value.
    const { message } = driverError(error);
    const why = { fault: faultOf(error), ...(!discreet && { cause: message }) };
    services.log.error({ conversationId, turn: open.number, ...why }, 'A turn could not be run or saved');
    return salvage(services, start, taken.state, finished);
  }
}

/** The turn's code, and its way to the earlier versions of its runs. Each is noted in the pin, for the turn's effects. */
async function equip(
  { toolbox, fitness, configs }: Services,
  active: number | null,
  pin: Pin,
  pinned: number,
): Promise<{ extensions: Extensions; config(this: void, version: number): Promise<Config> }> {
  const extensions = { ...toolbox.extensions, authorizers: new Map(toolbox.extensions.authorizers) };
  const versions = new Set([pinned]);
  const check = async (): Promise<void> =>
    refuseUnguarded(extensions, await fitness.require(active, [...versions]));
  await check();
  return {
    extensions,
    async config(version) {
      pin.earlier = [...versions.add(version)].slice(1);
      await check();
      return await configs.get(version);
    },
  };
}

function withLog(start: Progress, run: DurableRun): Progress {
  const timings = { ...start.timings, steps: run.log.steps, savedAt: Date.now() };
  return { ...start, timings, events: dueEvents(run, start.turn.audited) };
}

/**
 * Only at its end does a private turn know all that it must mask. Until then it stores its progress alone, and
 * `audited` counts only that.
 */
function dueEvents({ kind, log: { events }, concealer }: DurableRun, audited: number): AuditEvent[] {
  if (!concealer) return events.slice(audited);
  let shown = 0;
  return events.filter(({ stage }) => (stage === 'VERBOSE' ? shown++ >= audited : kind === 'finished'));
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
  const { messageId, seenTurn, inputParams } = open;
  const { notBefore, mayBeQueued, ...content } = open.content;
  return {
    conversationId,
    nonce,
    state,
    number: open.number,
    now: pin.now,
    hasModel: pin.hasModel,
    publicUrl: pin.publicUrl,
    digest: pin.digest,
    config: await configs.get(version),
    message: { ...content, id: messageId, seenTurn, hasty: open.hasty, ...(inputParams && { inputParams }) },
  };
}

/** A re-run takes microseconds, so the time since the suspension is credited to the step that was waiting. */
function timingsSoFar({ open: { timings }, startedAt, loadMs }: Taken): Timings {
  if (!timings) return { loadMs, steps: [], waitsMs: {}, savedAt: startedAt };
  const index = timings.steps.findLastIndex(({ status }) => status === 'RUNNING');
  const waitedMs = (timings.waitsMs[index] ?? 0) + Math.max(startedAt - timings.savedAt, 0);
  return { ...timings, waitsMs: { ...timings.waitsMs, [index]: waitedMs } };
}
