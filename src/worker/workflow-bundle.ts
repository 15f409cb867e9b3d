import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundleWorkflowCode, DefaultLogger, type WorkflowBundleOption } from '@temporalio/worker';
import { cacheFolder } from '../cache-folder.ts';

const sources = fileURLToPath(new URL('../workflows', import.meta.url));
/** The build writes it. Only a run from src/ finds none. */
const prebuilt = fileURLToPath(new URL('../workflow-bundle.js', import.meta.url));

/** The workflow's code for Temporal's sandbox. Bundling takes seconds, so it is kept under a hash of its inputs. */
export async function workflowBundle(): Promise<WorkflowBundleOption> {
  if (existsSync(prebuilt)) return { codePath: prebuilt };
  const sdk = createRequire(import.meta.url)('@temporalio/worker/package.json') as { version: string };
  const hash = createHash('sha256').update(sdk.version).update(sources);
  for (const folder of [sources, join(sources, '../data')])
    for (const name of (await readdir(folder)).sort()) hash.update(await readFile(join(folder, name)));
  const codePath = join(cacheFolder(), `workflow-${hash.digest('hex').slice(0, 24)}.js`);
  if (existsSync(codePath)) return { codePath };

  const code = await bundleWorkflows();
  // A container's home folder may be read-only, and the cache is only a saving.
  await keep(codePath, code).catch(() => {});
  return { code };
}

export async function bundleWorkflows(): Promise<string> {
  const { code } = await bundleWorkflowCode({
    workflowsPath: join(sources, 'index.ts'),
    payloadConverterPath: join(sources, 'payload-converter.ts'),
    // Loaded once, and not for each conversation. So none of these modules may hold state.
    preloadModules: ['no-stacks.ts', 'index.ts', 'payload-converter.ts'].map((name) => join(sources, name)),
    logger: new DefaultLogger('ERROR'),
  });
  return code;
}

/** Another worker may be reading it, so the file appears whole or not at all. */
async function keep(codePath: string, code: string): Promise<void> {
  const draft = `${codePath}.${randomUUID()}`;
  await mkdir(cacheFolder(), { recursive: true });
  await writeFile(draft, code);
  await rename(draft, codePath);
}
