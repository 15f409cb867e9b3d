import { setMaxListeners } from 'node:events';
import type { Defer } from '../../src/cli/process/lifetime.ts';
import { listStrays } from '../../src/client/outcomes.ts';
import { check, KINDS } from './check.ts';
import { startCluster, type Safety } from './cluster.ts';
import { Disruptions, type Fault } from './disruptions.ts';
import { readStored, type UserRecord } from './evidence.ts';
import { Faults, TOOL_TIMEOUT_MS } from './faults.ts';
import { Gateways } from './gateways.ts';
import { isForbidden } from './guard.ts';
import { operate } from './operator.ts';
import { Random } from './random.ts';
import type { Scenario } from './scenario.ts';
import { User } from './user.ts';

const MOST_AT_ONCE = 50;
/** With mixed workers, the older one has its share of these conversations before the guard is published. */
const MOST_UNGUARDED = 100;
/** After so many stuck conversations no more are begun, which bounds a run on a broken deployment. */
const MOST_STUCK = 20;
const PROGRESS_EVERY = 100;

export interface TrialOptions {
  scenario: Scenario;
  safety: Safety;
  count: number;
  seed: string;
}

export const atOnce = (count: number): number => Math.min(MOST_AT_ONCE, Math.ceil(count * 0.6));

/** One run, on a deployment of its own, and what the checker made of it. */
export async function runTrial(options: TrialOptions & { faults: Fault[] }, defer: Defer) {
  const { scenario, safety, count, seed } = options;
  const random = new Random(`${seed}/${safety}`);
  const faults = new Faults(random.stream('faults'));
  const needsOperator = safety === 'once';
  const service = await scenario.startService({
    users: count,
    deduplicates: !needsOperator,
    disturb: faults.disturb,
  });
  defer(() => service.close());
  const proxied = options.faults.some((fault) => fault === 'pauses' || fault === 'half-open');
  const guardedFrom = options.faults.includes('mixed')
    ? Math.min(MOST_UNGUARDED, Math.floor(count * 0.6))
    : undefined;
  const cluster = await startCluster(
    { scenario, service, safety, toolTimeoutMs: TOOL_TIMEOUT_MS, proxied, guardedFrom },
    defer,
  );
  const { urls, parts, closing } = cluster;
  setMaxListeners(0, closing);
  await Promise.all([...cluster.workers, ...cluster.older].map((worker) => worker.start()));

  const began = Date.now();
  const disruptions = new Disruptions(cluster, options, random.stream('disruptions'));
  let guarding: Promise<void> | undefined;
  const users: UserRecord[] = [];
  let next = 0;
  let stuck = 0;
  async function playInTurn(): Promise<void> {
    while (next < count && stuck < MOST_STUCK && !closing.aborted) {
      const number = next++;
      if (number >= (guardedFrom ?? Infinity)) await (guarding ??= cluster.publishGuard());
      disruptions.userBegins(number);
      const forbidden = isForbidden(number, guardedFrom ?? Infinity);
      const user = new User({
        number,
        urls,
        closing,
        needsOperator,
        forbidden,
        random: random.stream(number),
      });
      const record = await user.play(scenario);
      if (record.gaveUp) stuck++;
      if (users.push(record) % PROGRESS_EVERY === 0)
        console.error(`${safety}: ${users.length} of ${count}, ${stuck} stuck`);
    }
  }
  const playing = Promise.all(Array.from({ length: atOnce(count) }, playInTurn));
  const gateways = new Gateways(urls, random.stream('operator'), closing);
  const [settled] = await Promise.all([
    needsOperator ? operate(gateways, service, faults, playing) : undefined,
    playing,
  ]);
  await disruptions.over();

  const evidence = { users, writes: service.writes, ...(await readStored(cluster.database)) };
  const violations = check(evidence, scenario);
  const sent = users.flatMap((user) => user.sent);
  const affected = new Set(violations.map(({ conversationId }) => conversationId));
  return {
    safety,
    seconds: Math.round((Date.now() - began) / 1000),
    conversations: users.length,
    messages: sent.length,
    answeredMoreThanOnce: sent.filter(
      ({ receipts }) => receipts.filter(({ text }) => text !== null).length > 1,
    ).length,
    retriesByUsers: sent.filter(({ text }) => text === 'try again').length,
    writes: service.writes.length,
    ...disruptions.counts,
    forbiddenUsers: users.filter(({ forbidden }) => forbidden).length,
    strayAttempts: await listStrays(cluster.database, {}),
    faults: faults.counts,
    settled,
    found: Object.fromEntries(
      KINDS.map((kind) => [kind, violations.filter((found) => found.kind === kind).length]),
    ),
    violations,
    crashes: parts.flatMap(({ name, crashes }) => crashes.map((lastWords) => ({ name, lastWords }))),
    transcripts: evidence.turns.filter(({ conversationId }) => affected.has(conversationId)),
  };
}
