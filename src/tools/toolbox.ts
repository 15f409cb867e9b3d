import type { Pack } from '../config-repo/packs/pack.ts';
import { EffectError, RESULT_LIMIT_BYTES, type TaskRequest, type ToolRequest } from '../engine/effects.ts';
import type { Extensions } from '../engine/extensions.ts';
import type { Json } from '../engine/json.ts';
import type { ModelClient } from '../model/model-client.ts';
import { Connections } from './connections.ts';
import { mapResult } from './result-mapping.ts';
import { callSql } from './sql-call.ts';
import { notSent, tooLarge } from './failures.ts';
import { callHttp } from './http-call.ts';
import { importCode, joinCode, type Code } from './load-code.ts';
import type { Started, TaskInput } from './pack-code.ts';
import type { Target } from '../config-repo/compile/target.ts';

/** Everything that a worker can call, as its packs' files declare it. */
export interface Toolbox {
  extensions: Extensions;
  /** A pack's own model client. */
  model?: ModelClient;
  /** One attempt, within the request's timeout. Throws `EffectError`. */
  call(request: ToolRequest | TaskRequest, signal: AbortSignal): Promise<Json>;
  close(): Promise<void>;
}

export async function openToolbox(
  packs: Pack[],
  { env, dataDir }: { env: NodeJS.ProcessEnv; dataDir?: string },
): Promise<Toolbox> {
  const codes = await Promise.all(packs.map(importCode));
  const code = joinCode(codes);
  const started: (Started | undefined)[] = [];
  const close = async (): Promise<void> => {
    await Promise.all(started.splice(0).map(async (service) => await service?.close?.()));
  };
  try {
    for (const own of codes) started.push(await own.start?.({ env, dataDir }));
  } catch (error) {
    await close();
    throw error;
  }
  const connections = new Connections(
    packs,
    started.map((own) => ({ ...env, ...own?.env })),
  );
  return {
    extensions: code.extensions,
    model: code.model,
    async close() {
      await connections.close();
      await close();
    },
    async call(request, signal) {
      const result = await withinLimits(request, signal, (bounded) =>
        dispatch(code, connections, request, bounded),
      );
      return request.kind === 'tool' ? mapResult(result, targetOf(request).mapping) : result;
    },
  };
}

function targetOf({ target }: ToolRequest): Target {
  return target as unknown as Target;
}

async function dispatch(
  code: Code,
  connections: Connections,
  request: ToolRequest | TaskRequest,
  signal: AbortSignal,
): Promise<Json | void> {
  const { name, args } = request;
  const context = { name, idempotencyKey: request.writeKey, signal };
  if (request.kind === 'task') {
    const task = code.tasks.get(name) ?? code.tasks.get(name.split(':')[0]!);
    if (!task) throw notSent('NOT_REGISTERED', `No pack of this worker defines the task ${name}.`);
    return await task.run(args as unknown as TaskInput, context);
  }
  const target = targetOf(request);
  const own = code.tools.get(name.toLowerCase());
  if (own) return await own(args, context);
  switch (target.type) {
    case 'http':
      return await callHttp(connections.baseUrl(target.connection), target, request, signal);
    case 'sql':
      return await callSql(connections.database(target.connection), target, request, signal);
    case 'handler': {
      const handler = code.toolGroups.get(target.group.toLowerCase());
      if (!handler) throw notSent('NOT_REGISTERED', `No pack of this worker has a handler for ${name}.`);
      return await handler(args, context);
    }
  }
}

/** The timeout holds even for a handler that ignores its signal. */
async function withinLimits(
  { timeoutMs }: ToolRequest | TaskRequest,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Promise<Json | void>,
): Promise<Json> {
  const timeout = new AbortController();
  const message = `No answer came within ${timeoutMs} ms.`;
  const late = new EffectError({ code: 'TIMEOUT', message }, { retryable: true, impact: 'unknown' });
  const timer = setTimeout(() => timeout.abort(late), timeoutMs);
  const signal = AbortSignal.any([outer, timeout.signal]);
  const aborted = new Promise<never>((_, reject) =>
    signal.addEventListener('abort', () => reject(signal.reason as Error)),
  );
  try {
    const text = JSON.stringify((await Promise.race([work(signal), aborted])) ?? {});
    if (Buffer.byteLength(text) > RESULT_LIMIT_BYTES) throw tooLarge();
    return JSON.parse(text) as Json;
  } catch (error) {
    throw EffectError.from(error);
  } finally {
    clearTimeout(timer);
  }
}
