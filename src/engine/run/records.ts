/**
 * A run keeps one record for each step that has produced something. A finished write seals the steps that led to it:
 * they are never taken again, and the slots that they read cannot change. Only this file drops what a record holds.
 */
import type { Call, FlowRun, MadeCall, StepRecord } from '../contract/state.ts';

export function findRecord({ steps }: FlowRun, address: string): StepRecord | undefined {
  return steps.find((record) => record.address === address);
}

/** The step's record, which is begun if it has none. */
export function recordOf(run: FlowRun, address: string): StepRecord {
  return findRecord(run, address) ?? run.steps[run.steps.push({ address }) - 1]!;
}

/** Keeps a call's result. The records with results stand in the order in which their calls were made. */
export function recordCall(run: FlowRun, made: MadeCall): void {
  const record = Object.assign(recordOf(run, made.step), { made });
  run.steps = [...run.steps.filter((other) => other !== record), record];
}

/** The calls whose results the run still has, oldest first. */
export function madeCalls({ steps }: FlowRun): MadeCall[] {
  return steps.flatMap(({ made }) => made ?? []);
}

/** The latest call whose result goes by this name in expressions. */
export function callNamed({ steps }: FlowRun, name: string): MadeCall | undefined {
  return steps.findLast(({ made }) => made?.as === name)?.made;
}

/** The writes that were made and not undone, apart from transient ones. */
export function finishedWrites(run: FlowRun): MadeCall[] {
  return madeCalls(run).filter(({ write, transient }) => write && !transient);
}

/** The finished writes, and one that may have been made, since its outcome is unknown. */
function sealingWrites(run: FlowRun): Call[] {
  const unsure = run.stalled?.outcome === 'unknown' ? run.stalled.call : undefined;
  return unsure ? [...finishedWrites(run), unsure] : finishedWrites(run);
}

/** The addresses of the steps that led to a write which stands. */
export function sealedSteps(run: FlowRun): Set<string> {
  return new Set(sealingWrites(run).flatMap(({ step }) => findRecord(run, step)?.follows ?? []));
}

/** The slots that cannot change, because a write or a step that it sealed has read them. */
export function frozenSlots(run: FlowRun): string[] {
  const writes = sealingWrites(run);
  if (writes.length === 0) return [];
  const fixed = new Set([...sealedSteps(run), ...writes.map(({ step }) => step)]);
  const read = run.steps
    .filter(({ address }) => fixed.has(address))
    .flatMap(({ reads = [], made }) => [...reads, ...(made?.uses ?? [])]);
  // A slot that was read while empty must still take the answer to a later question.
  const asked = run.collecting?.slots.filter((name) => !Object.hasOwn(run.slots, name)) ?? [];
  return [...writes.flatMap(({ uses }) => uses), ...read].filter((name) => !asked.includes(name));
}

/** Drops the results of the unsealed calls that pass the test, so that each is made again when its step comes. */
export function dropResults(run: FlowRun, isStale: (made: MadeCall) => boolean): void {
  const sealed = sealedSteps(run);
  for (const record of run.steps)
    if (record.made && !sealed.has(record.address) && isStale(record.made)) delete record.made;
}

/** Drops the results of unsealed writes that did nothing or are transient. Each is made again under a new key. */
export function repeatCalls(run: FlowRun, isRepeated: (record: StepRecord) => boolean): void {
  const sealed = sealedSteps(run);
  for (const record of run.steps.filter((one) => !sealed.has(one.address) && isRepeated(one))) {
    delete record.made;
    record.round = (record.round ?? 0) + 1;
  }
}

/** Drops a write that has been undone, and the result of the call that undid it. */
export function dropUndone(run: FlowRun, addresses: string[]): void {
  for (const record of run.steps) if (addresses.includes(record.address)) delete record.made;
}

/**
 * Drops what unsealed steps produced from the old values of these slots: a read, or a "no" to a confirmation. A read
 * that was made after a "yes" goes at any change, as it must check the very values that are written.
 */
export function dropDependents(run: FlowRun, changed: string[]): void {
  const affected = (slots: string[]): boolean => slots.some((name) => changed.includes(name));
  dropResults(run, ({ write, uses, acceptedTurn }) => !write && (acceptedTurn !== null || affected(uses)));
  const sealed = sealedSteps(run);
  for (const record of run.steps)
    if (record.declined && affected(record.declined) && !sealed.has(record.address)) delete record.declined;
}
