// Installs the package in an empty folder, from its tarball or (with --git) from a git URL, and uses it there.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { withCleanUp, type Defer } from '../src/cli/process/lifetime.ts';
import { findTemporalCli } from '../src/cli/dev/temporal-cli.ts';
import { environmentWith } from '../test/support/cli.ts';
import { hasDatabaseServer, NO_POSTGRES, sharedDatabase } from '../test/support/postgres.ts';
import { fetchConsole, holdLoanConversation, startDev, temporaryFolder } from './dev-trial.ts';

// A user's shell has none of what `npm run` sets, and no way to the checkout's programs.
for (const name of Object.keys(process.env)) {
  if (/^npm_(package|lifecycle|command|config_local_prefix)/.test(name)) delete process.env[name];
}
process.env.PATH = process.env
  .PATH!.split(':')
  .filter((folder) => !folder.includes('node_modules/.bin'))
  .join(':');

async function run(cwd: string, [command, ...args]: [string, ...string[]], env = {}): Promise<void> {
  console.log(`$ ${command} ${args.join(' ')}`);
  const child = spawn(command, args, { cwd, env: environmentWith(env), stdio: 'inherit', timeout: 600_000 });
  assert.equal((await once(child, 'close'))[0], 0, `${command} ${args.join(' ')} failed`);
}

/** What to give `npm install`. It is made from a copy, so that no build is left in the checkout. */
async function release(defer: Defer): Promise<string> {
  const copy = temporaryFolder(defer);
  const listed = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of listed.toString().split('\0').filter(existsSync)) cpSync(file, join(copy, file));
  if (process.argv.includes('--git')) {
    await run(copy, ['git', 'init', '--quiet']);
    await run(copy, ['git', 'add', '.']);
    await run(copy, [
      'git',
      '-c',
      'user.name=test',
      '-c',
      'user.email=test@localhost',
      'commit',
      '-qm',
      'Copy',
    ]);
    return `git+file://${copy}`;
  }
  symlinkSync(resolve('node_modules'), join(copy, 'node_modules'));
  await run(copy, ['npm', 'pack', '--loglevel=warn']);
  return join(
    copy,
    readdirSync(copy).find((name) => name.endsWith('.tgz'))!,
  );
}

const ending = await withCleanUp(async (defer) => {
  assert.ok(hasDatabaseServer, `This ${NO_POSTGRES}.`);
  const [app, cache] = [temporaryFolder(defer), temporaryFolder(defer)];
  const env = { TEMPORAL_CLI_PATH: await findTemporalCli(process.env), XDG_CACHE_HOME: cache };
  writeFileSync(join(app, 'package.json'), '{}');
  await run(app, ['npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', await release(defer)]);

  const dev = await startDev(['npx', 'turnkeep', 'dev'], { cwd: app, env }, defer);
  await holdLoanConversation(dev.url);
  await fetchConsole(dev.url);
  await run(app, ['npx', 'turnkeep', 'init', 'starter'], env);
  await run(app, ['npx', 'turnkeep', 'test', 'starter'], env);

  cpSync('test/package', app, { recursive: true });
  await run(app, [process.execPath, resolve('node_modules/typescript/bin/tsc')]);
  const database = await sharedDatabase();
  defer(database.remove);
  const services = {
    GATEWAY_URL: dev.url,
    DATABASE_URL: database.url,
    TEMPORAL_ADDRESS: dev.temporalAddress,
  };
  await run(app, [process.execPath, 'built/consumer.mjs'], { ...env, ...services });

  await dev.stop();
  const bundles = readdirSync(cache, { recursive: true }).filter((name) => name.includes('workflow-'));
  assert.deepEqual(bundles, [], 'A worker bundled the workflow, though the package has it prebuilt');
});
if (ending === 'stopped') process.exit(130);
console.log('The package installs and runs.');
