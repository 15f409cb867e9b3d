/** Times the built package beside a bare Temporal workflow and LangGraph. docs/performance.md gives the method. */
import { cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { withCleanUp } from '../src/cli/lifetime.ts';
import { hasDatabaseServer, NO_POSTGRES } from '../test/support/postgres.ts';
import { formatFigure, type Figure } from './figures.ts';
import { idle, long } from './measures/age.ts';
import { conversations } from './measures/conversations.ts';
import { costs } from './measures/costs.ts';
import { engine } from './measures/engine.ts';
import { start } from './measures/start.ts';
import { turns } from './measures/turns.ts';
import { prepare, startRig, type Rig } from './rig.ts';

const ALONE = { engine, start };
const ON_THE_RIG = { turns, conversations, costs, long, idle };
const NAMES = Object.keys({ ...ALONE, ...ON_THE_RIG });

const { values: options, positionals } = parseArgs({
  options: { json: { type: 'boolean' }, 'no-build': { type: 'boolean' } },
  allowPositionals: true,
});
const stray = positionals.find((name) => !NAMES.includes(name));
if (stray || !hasDatabaseServer) {
  console.error(
    stray ? `There is no measure ${stray}. There are: ${NAMES.join(', ')}.` : `The benchmark ${NO_POSTGRES}.`,
  );
  process.exit(1);
}

prepare();
await withCleanUp(async (defer) => {
  const machine = `${cpus().length} x ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}`;
  if (!options.json) console.log(machine);
  const figures: Figure[] = [];
  let rig: Rig | undefined;
  for (const name of NAMES.filter((one) => positionals.length === 0 || positionals.includes(one))) {
    const taken = name in ALONE ? ALONE[name](defer) : ON_THE_RIG[name]((rig ??= await startRig(defer)));
    for await (const figure of taken) {
      figures.push(figure);
      if (!options.json) console.log(formatFigure(figure));
    }
  }
  if (options.json) console.log(JSON.stringify({ machine, figures }, null, 2));
});
process.exit();
