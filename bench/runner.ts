/** A benchmark's command line: the names of measures, `--json` and `--no-build`. */
import { cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { withCleanUp, type Defer } from '../src/cli/process/lifetime.ts';
import { hasDatabaseServer, NO_POSTGRES } from '../test/support/postgres.ts';
import type { Figure } from './figures.ts';
import { prepare } from './rig.ts';

interface Benchmark<Servers> {
  alone: Record<string, (defer: Defer) => AsyncGenerator<Figure>>;
  /** These share what `open` gives. */
  served: Record<string, (servers: Servers) => AsyncGenerator<Figure>>;
  open: (defer: Defer) => Promise<Servers>;
  heading?: string;
  format: (figure: Figure) => string;
}

export async function runMeasures<Servers>({
  alone,
  served,
  open,
  heading,
  format,
}: Benchmark<Servers>): Promise<never> {
  const names = Object.keys({ ...alone, ...served });
  const { values: options, positionals } = parseArgs({
    options: { json: { type: 'boolean' }, 'no-build': { type: 'boolean' } },
    allowPositionals: true,
  });
  const stray = positionals.find((name) => !names.includes(name));
  if (stray || !hasDatabaseServer) {
    console.error(
      stray
        ? `There is no measure ${stray}. There are: ${names.join(', ')}.`
        : `The benchmark ${NO_POSTGRES}.`,
    );
    process.exit(1);
  }

  prepare();
  await withCleanUp(async (defer) => {
    const machine = `${cpus().length} x ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}`;
    if (!options.json) console.log(heading ? `${machine}\n\n${heading}` : machine);
    const figures: Figure[] = [];
    let servers: Servers | undefined;
    for (const name of names.filter((one) => positionals.length === 0 || positionals.includes(one))) {
      const taken = name in alone ? alone[name](defer) : served[name]((servers ??= await open(defer)));
      for await (const figure of taken) {
        figures.push(figure);
        if (!options.json) console.log(format(figure));
      }
    }
    if (options.json) console.log(JSON.stringify({ machine, figures }, null, 2));
  });
  process.exit();
}
