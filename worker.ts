/** The production worker: `node --import tsx worker.ts [PACK...]`, which is the same as `turnkeep worker`. */
import { main } from './src/cli/main.ts';

await main(['worker', ...process.argv.slice(2)]);
