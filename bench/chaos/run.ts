/** `npm run chaos`. docs/reference/measurements.md has the method. */
import { cpus } from 'node:os';
import { Command, InvalidArgumentError, Option } from 'commander';
import { withCleanUp, type Defer } from '../../src/cli/process/lifetime.ts';
import { canStartPostgres, NO_POSTGRES } from '../../test/support/postgres.ts';
import type { Safety } from './cluster.ts';
import { FAULTS, type Fault } from './disruptions.ts';
import { measureFailover } from './failover.ts';
import { loan } from './loan.ts';
import { payeeTransfer } from './payee-transfer.ts';
import { runRestore } from './restore.ts';
import { restartInTurn } from './rolling.ts';
import type { Scenario } from './scenario.ts';
import { runTrial } from './trial.ts';

const SCENARIOS: Record<string, Scenario> = { loan, 'payee-transfer': payeeTransfer };
const CLASSES: Safety[] = ['idempotent', 'once'];
const MOST_CONVERSATIONS = 10_000;

function parseCount(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MOST_CONVERSATIONS) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MOST_CONVERSATIONS}.`);
}

const command = new Command('npm run chaos --')
  .description(
    'Runs conversations while processes are killed, paused and cut off, then checks what became of them.',
  )
  .option('--count <number>', 'conversations for each safety class', parseCount, 1000)
  .option('--seed <text>', 'decides the scripts and the faults', '1')
  .addOption(new Option('--safety <class>', "the write's class (default: each in turn)").choices(CLASSES))
  .addOption(
    new Option('--faults <name...>', 'what befalls the processes')
      .choices(FAULTS)
      .default([...FAULTS], 'all')
      .conflicts(['failover', 'rolling', 'restore']),
  )
  .addOption(new Option('--scenario <name>').choices(Object.keys(SCENARIOS)).default('loan'))
  .addOption(
    new Option('--failover', "time the recovery from a worker's death instead").conflicts([
      'count',
      'safety',
    ]),
  )
  .addOption(
    new Option('--rolling', 'restart workers and gateways as a deploy does, and allow no failure').conflicts([
      'failover',
      'safety',
    ]),
  )
  .addOption(
    new Option(
      '--restore',
      'restore PostgreSQL to an earlier state instead, and report what repeats',
    ).conflicts(['failover', 'rolling']),
  )
  .addOption(
    new Option('--no-hold', 'restore, and leave out the hold, to show what it prevents').implies({
      restore: true,
    }),
  )
  .option('--json', 'print the results as JSON')
  .parse();
const options = command.opts<{
  count: number;
  seed: string;
  safety?: Safety;
  scenario: string;
  faults: Fault[];
  restore?: true;
  hold: boolean;
  failover?: true;
  rolling?: true;
  json?: true;
}>();
if (!canStartPostgres) command.error(`The chaos run ${NO_POSTGRES}.`);

async function cleanly<T>(work: (defer: Defer) => Promise<T>): Promise<T> {
  let result!: T;
  if ((await withCleanUp(async (defer) => (result = await work(defer)))) === 'stopped') process.exit(130);
  return result;
}

const { count, seed, faults, hold, json } = options;
const scenario = SCENARIOS[options.scenario]!;
const machine = `${cpus().length} x ${cpus()[0]?.model}, Node ${process.version}`;
const results: object[] = [];
let passed = true;
// Each start of Temporal adds a listener for this process's exit.
process.setMaxListeners(0);
if (!json) console.log(`Scenario ${options.scenario}, seed ${seed}, on ${machine}`);

if (options.failover) {
  const timings = await cleanly((defer) => measureFailover(scenario, seed, defer));
  results.push(...timings);
  passed = timings.every(({ withinTarget }) => withinTarget);
  if (!json) console.table(timings);
} else if (options.rolling) {
  const result = await cleanly((defer) => restartInTurn({ scenario, count, seed }, defer));
  results.push(result);
  passed = result.failures.length + result.violations.length + result.crashes.length === 0;
  if (!json) console.dir(result, { depth: null, maxArrayLength: 30 });
} else {
  for (const safety of options.safety ? [options.safety] : CLASSES) {
    const trial = { scenario, safety, count, seed };
    const result = await cleanly<{ violations: unknown[]; crashes: unknown[] }>((defer) =>
      options.restore ? runRestore({ ...trial, hold }, defer) : runTrial({ ...trial, faults }, defer),
    );
    results.push(result);
    passed &&= result.violations.length + result.crashes.length === 0;
    if (!json) console.dir(result, { depth: null, maxArrayLength: 30 });
  }
}
const verdict = passed ? 'Passed.' : 'Failed.';
const report = json
  ? JSON.stringify({ scenario: options.scenario, seed, machine, passed, results }, null, 2)
  : verdict;
process.stdout.write(`${report}\n`, () => process.exit(passed ? 0 : 1));
