/** What a turn costs each part, from which docs/reference/measurements.md works out a sizing. */
import { setTimeout as sleep } from 'node:timers/promises';
import { inTurn, type Figure } from '../figures.ts';
import { loanLines } from '../loan-messages.ts';
import { cpuMs } from '../processes.ts';
import type { Rig } from '../rig.ts';
import { userAt } from '../user.ts';
import { crowdAt } from './turns.ts';

type Name = 'turnkeep' | 'floor';
const TABLES = ['ce_conversation', 'ce_inbox', 'ce_conversation_history', 'ce_audit', 'ce_effect'];

export async function* costs(rig: Rig): AsyncGenerator<Figure> {
  const loans = {
    turns: 32 * 3 * 5,
    run: () =>
      Promise.all(
        Array.from({ length: 32 }, () =>
          inTurn(3, async () => {
            const user = userAt(rig.urls.turnkeep);
            for (const { text } of loanLines('plain')) await user.say(text);
          }),
        ),
      ),
  };
  const loads = [
    ['turnkeep', 'A turn with no effect', await crowdAt(rig.urls.turnkeep)],
    ['floor', "The floor's turn", await crowdAt(rig.urls.floor)],
    ['turnkeep', 'The mean turn of a loan', loans],
  ] as const;
  for (const [name, measure, load] of loads) {
    await load.run();
    const before = await readMeters(rig, name);
    await inTurn(3, load.run);
    const after = await readMeters(rig, name);
    const perTurn = (part: 'cpu' | 'stored') =>
      Object.fromEntries(
        Object.entries(after[part]).map(([key, value]) => [
          key,
          (value - before[part][key]) / load.turns / 3,
        ]),
      );
    yield { measure: `${measure}, 32 at once`, unit: 'ms of CPU', values: perTurn('cpu') };
    if (name === 'turnkeep') yield { measure, unit: 'each', values: perTurn('stored') };
  }
}

async function readMeters({ database, processes, temporalPid, temporalMetrics }: Rig, name: Name) {
  // Temporal publishes its counters once a second.
  await sleep(1200);
  const backends = await database.query<{ pid: number }>(
    `select pid from pg_stat_activity where backend_type <> 'autovacuum worker'`,
  );
  const cpu = {
    gateway: cpuMs(processes[name].gateway.child.pid!),
    worker: cpuMs(processes[name].worker!.child.pid!),
    postgres: backends.reduce((sum, { pid }) => sum + cpuMs(pid), 0),
    temporal: cpuMs(temporalPid),
  };
  const total = (each: (table: string) => string): string => `(${TABLES.map(each).join(' + ')})::float8`;
  const [stored] = await database.query<Record<string, number>>(
    `select ${total((table) => `(select count(*) from ${table})`)} as rows,
       ${total((table) => `pg_total_relation_size('${table}')`)} as bytes,
       (pg_current_wal_lsn() - '0/0')::float8 as "WAL bytes"`,
  );
  const metrics = await (await fetch(temporalMetrics)).text();
  const actions = [...metrics.matchAll(/^action\{.*\} (\S+)$/gm)].reduce(
    (sum, [, count]) => sum + Number(count),
    0,
  );
  return { cpu, stored: { ...stored, 'Temporal actions': actions } };
}
