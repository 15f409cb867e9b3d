/** Times Turnkeep beside a bare Temporal workflow, over HTTP, on one PostgreSQL and one Temporal server. */
import { mkdtemp, rm } from 'node:fs/promises';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { launchTemporal } from '../src/cli/embedded-temporal.ts';
import { withCleanUp } from '../src/cli/lifetime.ts';
import { environmentWith, runNode } from '../test/support/cli.ts';
import { deploy } from '../test/support/deployment.ts';
import { freePort } from '../test/support/free-port.ts';
import { hasDatabaseServer, NO_POSTGRES, sharedDatabase } from '../test/support/postgres.ts';
import { MEASURES, type Subject } from './measures.ts';

const ROUNDS = 5;

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!;
const rounded = (value: number, digits: number) => Number(value.toFixed(digits));

if (!hasDatabaseServer) {
  console.error(`The benchmark ${NO_POSTGRES}. Install them, or set TEST_DATABASE_URL.`);
  process.exit(1);
}

await withCleanUp(async (defer) => {
  const folder = await mkdtemp(join(tmpdir(), 'turnkeep-bench-'));
  defer(() => rm(folder, { recursive: true, force: true }));
  const database = await sharedDatabase();
  defer(() => database.remove());
  const port = `${await freePort()}`;
  const temporal = await launchTemporal(folder, environmentWith({ TURNKEEP_TEMPORAL_PORT: port }), defer);
  await temporal.ready;
  const turnkeep = await deploy(database.url, temporal.address);
  defer(() => turnkeep.stop());
  await turnkeep.startWorker();

  const env = {
    DATABASE_URL: database.url,
    TEMPORAL_ADDRESS: temporal.address,
    LOAN_API_URL: turnkeep.bank.url,
  };
  const [worker, gateway] = ['worker', 'gateway'].map((role) => {
    const running = runNode(['--import', 'tsx', 'bench/floor.ts', role], env);
    defer(() => running.stop('SIGKILL'));
    return running;
  });
  await worker.prints(/is ready/);
  const subjects: Subject[] = [
    { name: 'turnkeep', url: turnkeep.url },
    { name: 'floor', url: (await gateway.prints(/http:\S+/))[0] },
  ];

  // The subjects take turns, so that whatever else the machine does falls on both. Round 0 only warms up.
  const samples = MEASURES.map(() => ({ turnkeep: [] as number[], floor: [] as number[] }));
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [index, measure] of MEASURES.entries()) {
      for (const subject of round % 2 ? subjects : subjects.toReversed()) {
        const taken = await measure.sample(subject);
        if (round > 0) samples[index][subject.name].push(...taken);
      }
    }
  }

  const results = MEASURES.map(({ name, unit }, index) => {
    const [ours, floor] = [median(samples[index].turnkeep), median(samples[index].floor)];
    return {
      measure: name,
      unit,
      turnkeep: rounded(ours, 1),
      floor: rounded(floor, 1),
      ratio: rounded(ours / floor, 2),
    };
  });
  const machine = `${cpus().length} x ${cpus()[0]?.model}, Node ${process.version}`;
  if (process.argv.includes('--json')) return console.log(JSON.stringify({ machine, results }, null, 2));
  console.log(`Medians of ${ROUNDS} rounds on ${machine}`);
  console.table(results);
});
process.exit();
