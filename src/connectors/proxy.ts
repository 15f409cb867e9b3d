import type { SecureContext } from 'node:tls';
import type { Dispatcher } from 'undici';

type Variable = (name: string) => string | undefined;

/** Lower case comes first, as for curl. */
const either = (read: Variable, name: string): string =>
  (read(name.toLowerCase()) || read(name) || '').trim();

/** Reaches https addresses through `HTTPS_PROXY`, but for those in `NO_PROXY`, and http addresses directly. */
export async function dispatcherFor(read: Variable, secureContext?: SecureContext): Promise<Dispatcher> {
  const given = either(read, 'HTTPS_PROXY');
  const httpsProxy = given && !given.includes('://') ? `http://${given}` : given;
  if (httpsProxy && !/^https?:$/.test(URL.parse(httpsProxy)?.protocol ?? ''))
    throw new Error('HTTPS_PROXY must be an http or https URL, such as http://proxy.example.com:3128.');
  const { EnvHttpProxyAgent } = await import('undici');
  const noProxy = either(read, 'NO_PROXY');
  return new EnvHttpProxyAgent({ httpProxy: '', httpsProxy, noProxy, connect: { secureContext } });
}

/** For all else that the process fetches: the model, users' signing keys, webhooks and packs' own code. */
export async function proxyGlobalFetch(env: NodeJS.ProcessEnv): Promise<void> {
  const read: Variable = (name) => env[name];
  if (either(read, 'HTTPS_PROXY')) (await import('undici')).setGlobalDispatcher(await dispatcherFor(read));
}
