// Writes dist/. It mirrors src/, so a path from a module to drizzle/, seeds/ or package.json holds in both.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, mkdir, rm, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { buildConsole } from '../src/gateway/console/console-build.ts';
import { bundleWorkflows } from '../src/worker/workflow-bundle.ts';

async function node(...args: string[]): Promise<void> {
  // Standard output is left to `npm pack`, whose callers read it.
  const [code] = await once(spawn(process.execPath, args, { stdio: ['ignore', 2, 2] }), 'close');
  if (code !== 0) throw new Error(`${args.join(' ')} failed.`);
}

/** Each writes its own files under dist/, and all run at once. A further output is one more entry. */
const PARTS = {
  code: () => node('node_modules/typescript/bin/tsc', '--project', 'tsconfig.build.json'),
  workflows: async () => writeFile('dist/workflow-bundle.js', await bundleWorkflows()),
  console: () => buildConsole(resolve('dist/console')),
  starter: () =>
    cp('src/authoring/pack-tests/starter', 'dist/authoring/pack-tests/starter', { recursive: true }),
};

await rm('dist', { recursive: true, force: true });
await mkdir('dist');
await Promise.all(Object.values(PARTS).map((build) => build()));
