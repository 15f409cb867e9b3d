/** Runs a turn over its journal. An effect with no recorded outcome suspends the turn. */
import { createHash } from 'node:crypto';
import type { EffectRequest, Outcome } from '../../effects/effects.ts';
import { scopeOf } from '../../expressions/scope.ts';
import { failedTurn } from '../turn/failed-turn.ts';
import { canonicalJson, copyJson } from '../../data/json.ts';
import { MASK } from '../../data/mask.ts';
import { concealerOf, type Concealer } from '../masking/conceal.ts';
import { runTurn } from '../turn/run-turn.ts';
import { newConversation } from '../contract/state.ts';
import type { TurnHost, TurnInput, TurnLog, TurnResult } from '../contract/turn-contract.ts';
import { DEFAULT_WORDING } from '../contract/wording.ts';

export interface Journal {
  entries: Record<string, { hash: string; request: EffectRequest; outcome?: Outcome }>;
  /** The turn's `afterwards`, stored at its commit. */
  afterwards?: EffectRequest[];
}

/** A private turn has a `concealer`, and its log is masked. */
export type DurableRun = { log: TurnLog; concealer?: Concealer } & (
  { kind: 'suspended'; journal: Journal; pending: string[] } | { kind: 'finished'; result: TurnResult }
);

export async function runDurably(
  input: TurnInput,
  { entries: recorded }: Journal,
  host: Pick<TurnHost, 'archive' | 'extensions'>,
): Promise<DurableRun> {
  const log: TurnLog = { events: [], steps: [] };
  const entries = { ...recorded };
  const asked = new Set<string>();
  const pending: string[] = [];
  let diverged = false;
  let halt!: () => void;
  const halted = new Promise<undefined>((resolve) => (halt = () => setImmediate(resolve, undefined)));

  // A suspension is a promise that never settles, so no `catch` or `finally` in a step or hook can see it.
  // The halt waits one tick, in which effects that run side by side are all asked for.
  const answer = (key: string, request: EffectRequest): Promise<Outcome> => {
    const hash = createHash('sha256').update(canonicalJson(request)).digest('hex').slice(0, 32);
    const entry = (entries[key] ??= { hash, request: copyJson(request) });
    asked.add(key);
    if (entry.hash !== hash) diverged = true;
    else if (entry.outcome) return Promise.resolve(copyJson(entry.outcome));
    else pending.push(key);
    halt();
    return new Promise(() => {});
  };

  const effects = { model: answer, tool: answer, task: answer };
  const result = await Promise.race([runTurn(input, { ...host, effects, log }), halted]);
  const lostWrite = Object.keys(recorded).some((key) => !asked.has(key) && mayHaveWritten(recorded[key]!));
  const concealer = concealerOf(log);
  const record = { log: concealer && !result ? concealer.log(log) : log, concealer };
  if (diverged || lostWrite) {
    const lost = divergence(input, recorded, record.log);
    if (concealer) lost.state.concealed = concealer.remembered;
    return { kind: 'finished', result: lost, ...record };
  }
  // A step that did not wait for its effect must still not finish ahead of it.
  if (result && pending.length === 0) return { kind: 'finished', result, ...record };
  if (concealer) for (const key of pending) entries[key] = markPrivate(entries[key]!, concealer);
  return { kind: 'suspended', journal: { entries }, pending, ...record };
}

/** Tells the effect's activity what to keep out of its own records. It is no part of the entry's hash. */
function markPrivate(
  entry: Journal['entries'][string],
  { spellings }: Concealer,
): Journal['entries'][string] {
  const mark = entry.request.kind === 'model' ? { private: true as const } : { concealed: spellings };
  return { ...entry, request: { ...entry.request, ...mark } };
}

/** What a tool's or task's progress must not show. */
export function concealedIn(request: EffectRequest): string[] | undefined {
  return (request as { concealed?: string[] }).concealed;
}

function mayHaveWritten({ request, outcome }: Journal['entries'][string]): boolean {
  if (request.kind === 'model' || !request.writeKey) return false;
  return outcome?.kind !== 'failed' && outcome?.kind !== 'blocked';
}

function divergence(input: TurnInput, entries: Journal['entries'], log: TurnLog): TurnResult {
  const message = 'The turn asked for other effects than it did before, so the code changed while it ran.';
  const payload = { errorCode: 'JOURNAL_MISMATCH', message, writes: writesIn(entries) };
  log.events.push({ stage: 'ENGINE_KNOWN_FAILURE', step: log.steps.at(-1)?.step ?? '', payload });
  return lostTurn(input, entries, payload.errorCode, message);
}

/** The result of a turn whose own state is lost. If it made a write, its run ends, so that none is made again. */
export function lostTurn(
  { state, number }: Pick<TurnInput, 'state' | 'number'>,
  entries: Journal['entries'],
  code: string,
  message: string,
): TurnResult {
  const done = writesIn(entries);
  const result = failedTurn(done.length === 0 ? state : newConversation(0, number), code, message);
  Object.assign(result.state, { concealed: state?.concealed, wrongSecrets: state?.wrongSecrets });
  if (state?.secretAskedIn === number - 1) result.maskedText = MASK;
  if (done.length === 0) return result;
  result.reply.payload.value += ` ${DEFAULT_WORDING.alreadyDone.render(scopeOf({ done }))}`;
  return result;
}

function writesIn(entries: Journal['entries']): string[] {
  return Object.values(entries)
    .filter(mayHaveWritten)
    .map(
      ({ request, outcome }) => request.name + (outcome?.kind === 'succeeded' ? '' : ' (outcome unknown)'),
    );
}
