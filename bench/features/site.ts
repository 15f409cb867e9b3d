/** Turnkeep on the rig's servers, with whichever pack and settings a measure needs, and no model. */
import assert from 'node:assert';
import type { Defer } from '../../src/cli/process/lifetime.ts';
import { runNode, type Running } from '../../test/support/cli.ts';
import { BUILT, startRig } from '../rig.ts';
import { connections, writePack } from './packs.ts';

export type Site = Awaited<ReturnType<typeof openSite>>;

const TELL_PEAK =
  'data:text/javascript,process.on("exit",()=>console.error("Peak:",process.resourceUsage().maxRSS))';

/** Runs a `turnkeep` command, which must succeed. The time includes its start-up. */
export async function command(args: string[], env: NodeJS.ProcessEnv = {}) {
  const began = performance.now();
  const { code, output } = await runNode(['--import', TELL_PEAK, BUILT, ...args], env).ended;
  const ms = performance.now() - began;
  assert(code === 0, output);
  return { ms, output, megabytes: (Number(/Peak: (\d+)/.exec(output)![1]) * 1024) / 1e6 };
}

export async function openSite(defer: Defer) {
  const { folder, database, temporal, processes, env: all } = await startRig(defer);
  const env = Object.fromEntries(Object.entries(all).filter(([name]) => !/OPENAI|MODEL/.test(name)));
  let running = Object.values(processes).flatMap((subject): Running[] => Object.values(subject));
  let current = { settings: '', url: '' };
  // A worker takes no turns without the connections of what is published.
  const generated = writePack(folder, 'connections', { 'pack.yaml': { connections } });
  let published = 'seeds/loan';
  const stop = () => Promise.all(running.map((one) => one.stop('SIGKILL')));
  defer(stop);

  /** Gives the address of a gateway, before a worker, on this pack and these settings. */
  async function serve(pack = 'seeds/loan', more: NodeJS.ProcessEnv = {}): Promise<string> {
    if (published !== pack) await command(['config', 'apply', (published = pack)], env);
    const settings = JSON.stringify(more);
    if (current.settings === settings) return current.url;
    await stop();
    running = [['gateway'], ['worker', 'seeds/loan', generated]].map((args) =>
      runNode([BUILT, ...args], { ...env, ...more }),
    );
    const [[url]] = await Promise.all([running[0].prints(/http:[^\s"]+/), running[1].prints(/is ready/)]);
    current = { settings, url };
    return url;
  }

  return { folder, database, temporal, env, serve, forgetPack: () => (published = '') };
}

/** A GET, or a POST of `body`, which must succeed. The whole answer is read. */
export async function call(url: string, body?: object): Promise<{ text: string; next: string | undefined }> {
  const post = body && {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  };
  const response = await fetch(url, post);
  const text = await response.text();
  assert(response.ok, text);
  return { text, next: /<(.+)>; rel="next"/.exec(response.headers.get('link') ?? '')?.[1] };
}
