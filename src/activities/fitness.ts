/** Whether this worker has the code and connections that a piece of work needs, and if not, who should do it. */
import { LRUCache } from 'lru-cache';
import { ANY_PACK, namesOf, provision } from '../effects/provisions.ts';
import type { Extensions } from '../engine/index.ts';
import type { Database } from '../store/connection/database.ts';
import {
  readNeeds,
  readPool,
  SILENCE_MS,
  type Peers,
  type VersionNeeds,
} from '../store/operations/workers.ts';

/** Work is kept for a silent worker this long, since it may only be restarting. */
const AWAITED_MS = 30_000;
const NO_NEEDS: VersionNeeds = { names: [], complete: true, hasTools: false };

export interface Verdict {
  /** All that the work could use and this worker does not have. */
  lacks: string[];
  /** Those of them without which no worker may run the active version. */
  barring: string[];
  /** Set if the work is for another worker: one that is running now, or one that has yet to come. */
  leaveTo?: 'running' | 'absent';
}

/** Thrown where the work is for another worker. Nothing of it has been saved. */
export class LeftToAnother extends Error {
  constructor(readonly verdict: Verdict) {
    super(`This worker lacks ${verdict.lacks.join(', ')}.`);
  }
}

export class Fitness {
  private readonly needs: LRUCache<number, VersionNeeds>;
  private peers: Peers[] = [];

  constructor(
    private readonly database: Database,
    private readonly own: { readonly provides: string[] },
  ) {
    this.needs = new LRUCache({
      max: 64,
      ignoreFetchAbort: true,
      fetchMethod: async (version) => (await readNeeds(database, version)) ?? NO_NEEDS,
    });
  }

  get provides(): string[] {
    return this.own.provides;
  }

  /** Looks at the other workers again, and judges this one by the active version. */
  async refresh(): Promise<Verdict> {
    const { activeVersion, peers } = await readPool(this.database);
    this.peers = peers;
    return await this.judge(activeVersion, []);
  }

  /** Gives what this worker lacks, if the work is for it all the same. Otherwise it throws `LeftToAnother`. */
  async require(active: number | null, earlier: number[]): Promise<string[]> {
    const verdict = await this.judge(active, earlier);
    if (verdict.leaveTo) throw new LeftToAnother(verdict);
    return verdict.lacks;
  }

  private async judge(active: number | null, earlier: number[]): Promise<Verdict> {
    const read = (version: number): Promise<VersionNeeds> => this.needs.forceFetch(version);
    const current = active === null ? NO_NEEDS : await read(active);
    const others = await Promise.all(earlier.filter((version) => version !== active).map(read));
    return judge(this.provides, current, others, this.peers);
  }
}

/**
 * No worker runs without what the active version records. For anything else, such as the code of an earlier version,
 * the work goes to a worker that lacks less, while there is one: code that has been retired must not park a
 * conversation for good. Where a record is incomplete, whatever any worker has lately had may be needed.
 */
export function judge(
  provides: string[],
  active: VersionNeeds,
  earlier: VersionNeeds[],
  peers: Peers[],
): Verdict {
  const required = active.hasTools ? [ANY_PACK, ...active.names] : active.names;
  const recorded = [...required, ...earlier.flatMap(({ names }) => names)];
  const guessing = [active, ...earlier].some(({ complete }) => !complete);
  const wanted = new Set([
    ...recorded,
    ...namesOf('connection', recorded).map((name) => provision('variablesOf', name)),
    ...(guessing ? peers.flatMap((peer) => peer.provides) : []),
  ]);
  const lackedBy = (provided: string[]): string[] => {
    const has = new Set(provided);
    return [...wanted].filter((name) => !has.has(name));
  };
  const lacks = lackedBy(provides);
  if (lacks.length === 0) return { lacks, barring: [] };

  const barring = lacks.filter((name) => required.includes(name));
  const isBetter = (theirs: string[]): boolean =>
    barring.length > 0
      ? !theirs.some((name) => required.includes(name))
      : theirs.length < lacks.length && theirs.every((name) => lacks.includes(name));
  const better = peers.filter((peer) => isBetter(lackedBy(peer.provides)));
  const silentMs = Math.min(...better.map((peer) => peer.silentMs ?? Infinity));
  if (silentMs < SILENCE_MS) return { lacks, barring, leaveTo: 'running' };
  return { lacks, barring, ...((barring.length > 0 || silentMs < AWAITED_MS) && { leaveTo: 'absent' }) };
}

/** A missing `authorize` hook must never mean "allowed", so one that refuses stands in for it. */
export function refuseUnguarded({ authorizers }: Extensions, lacks: string[]): void {
  for (const name of namesOf('authorize', lacks)) {
    authorizers.set(name, () => {
      throw new Error('no running worker has it.');
    });
  }
}
