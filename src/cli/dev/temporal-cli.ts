import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { cacheFolder } from '../../cache-folder.ts';

const SUFFIX = process.platform === 'win32' ? '.exe' : '';

/** The path of Temporal's CLI, which is installed in this user's cache if the machine has none. */
export async function findTemporalCli(env: NodeJS.ProcessEnv): Promise<string> {
  if (env.TEMPORAL_CLI_PATH) {
    if (existsSync(env.TEMPORAL_CLI_PATH)) return env.TEMPORAL_CLI_PATH;
    throw new Error(`TEMPORAL_CLI_PATH is ${env.TEMPORAL_CLI_PATH}, and there is no such file.`);
  }
  const cached = join(cacheFolder(), `temporal${SUFFIX}`);
  const found = onPath('temporal', env) ?? (existsSync(cached) ? cached : undefined);
  if (found) return found;

  const micromamba = onPath('micromamba', env);
  const source = micromamba ? 'conda-forge' : 'temporal.download';
  console.error(`Installing the Temporal CLI from ${source}. This happens once.`);
  await mkdir(cacheFolder(), { recursive: true });
  const draft = await mkdtemp(join(cacheFolder(), 'installing-'));
  try {
    await rename(await (micromamba ? fromCondaForge(micromamba, draft) : fromSdk(draft)), cached);
    return cached;
  } catch (cause) {
    const why = (cause as Error).message.trim().split('\n').at(-1);
    throw new Error(
      `The Temporal CLI could not be installed from ${source} (${why}). Put it on PATH, or set TEMPORAL_CLI_PATH.`,
      { cause },
    );
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

function onPath(program: string, env: NodeJS.ProcessEnv): string | undefined {
  const folders = (env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, program + SUFFIX)).find((path) => existsSync(path));
}

async function fromCondaForge(micromamba: string, folder: string): Promise<string> {
  const prefix = join(folder, 'prefix');
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  await promisify(execFile)(micromamba, [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    prefix,
    ...channel,
    'temporalio-cli',
  ]);
  return join(prefix, 'bin', `temporal${SUFFIX}`);
}

/** The SDK downloads the CLI only on its way to starting a server, so one is started and stopped. */
async function fromSdk(folder: string): Promise<string> {
  const { TestWorkflowEnvironment } = await import('@temporalio/testing');
  const server = { executable: { type: 'cached-download', downloadDir: folder } } as const;
  await (await TestWorkflowEnvironment.createLocal({ server })).teardown();
  const [downloaded = ''] = await readdir(folder);
  return join(folder, downloaded);
}
