/** `turnkeep dev` on a data folder that exists, from its launch until it says that it is ready. */
import { launchTemporal } from '../../src/cli/dev/embedded-temporal.ts';
import type { Defer } from '../../src/cli/process/lifetime.ts';
import { environmentWith, runNode } from '../../test/support/cli.ts';
import { freePort } from '../../test/support/free-port.ts';
import { sideBySide, timed, type Figure } from '../figures.ts';
import { BUILT, temporaryFolder } from '../rig.ts';

export async function* start(defer: Defer): AsyncGenerator<Figure> {
  const env = {
    PORT: '0',
    TURNKEEP_DATA_DIR: await temporaryFolder(defer),
    TURNKEEP_TEMPORAL_PORT: `${await freePort()}`,
  };
  const values = await sideBySide(['temporal', 'checkout', 'package'], 5, async (name) => {
    const stops: (() => unknown)[] = [];
    try {
      return await timed(async () => {
        if (name === 'temporal') {
          return await (
            await launchTemporal(env.TURNKEEP_DATA_DIR, environmentWith(env), (stop) => stops.push(stop))
          ).ready;
        }
        const dev = runNode([name === 'package' ? BUILT : 'bin/turnkeep.js', 'dev'], env);
        stops.push(dev.stop);
        await dev.prints(/is ready/);
      });
    } finally {
      for (const stop of stops) await stop();
    }
  });
  const limit = Math.round(2 * values.temporal + 3000);
  yield {
    measure: 'The second start of turnkeep dev',
    unit: 'ms',
    values,
    target: `<= ${limit}`,
    met: Math.max(values.package, values.checkout) <= limit,
  };
}
