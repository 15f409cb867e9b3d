import { onTestFinished } from 'vitest';
import { compileConfig } from '../../src/config-repo/compile/compile-config.ts';
import { loadPacks } from '../../src/config-repo/packs/load-packs.ts';
import { openToolbox } from '../../src/connectors/tools/toolbox.ts';
import { writePack } from './in-memory.ts';

/** Opens a pack of one tool, and gives a function that makes one attempt at it, as a worker would. */
export async function toolOf(tool, { env = {}, files = {}, ...sections } = {} as any) {
  const row = { tool_code: 't', tool_group: 'API', intent_code: 'ANY', state_code: 'ANY', ...tool };
  const { rows, packs, origins } = await loadPacks([
    writePack({ 'pack.yaml': { ce_mcp_tool: [row], ...sections }, ...files }),
  ]);
  const { target, safety, timeoutMs, retry } = compileConfig(rows, 1, origins).toolByCode.get('t');
  const toolbox = await openToolbox(packs, { env });
  onTestFinished(() => toolbox.close());
  const request = {
    kind: 'tool' as const,
    name: 't',
    target,
    safety,
    timeoutMs,
    retry,
    ...(safety !== 'read' && { writeKey: 'key-1' }),
  };
  return Object.assign(
    (args = {}, onProgress?) => toolbox.call({ ...request, args }, new AbortController().signal, onProgress),
    {
      safety,
    },
  );
}

/** The failure and the verdict of a call that must fail, as one object. */
export async function failureOf(call: Promise<unknown>) {
  const error = await call.then(
    (result) => Promise.reject(new Error(`The call succeeded with ${JSON.stringify(result)}`)),
    (thrown) => thrown,
  );
  return { ...error.failure, ...error.verdict };
}
