import { isNumber } from '../../data/integers.ts';
import type { Target } from '../../config-repo/compile/target.ts';
import type { Pack } from '../../config-repo/packs/pack.ts';
import {
  EffectError,
  nestsTooDeep,
  RESULT_LIMIT_BYTES,
  RESULT_LIMIT_LEVELS,
  type TaskRequest,
  type ToolRequest,
} from '../../effects/effects.ts';
import type { Extensions } from '../../engine/index.ts';
import { isObject, readJson, storable, writeJson, type Json } from '../../data/json.ts';
import { MASK, masked } from '../../data/mask.ts';
import type { ModelClient } from '../model/model-client.ts';
import { Connections } from './connections.ts';
import { notSent, tooLarge, unusableResult } from './failures.ts';
import { importCode, joinCode, type Code } from './load-code.ts';
import type { Started, TaskInput } from './pack-code.ts';
import { providedBy } from './provided.ts';
import { mapResult } from './result-mapping.ts';
import { callSql } from './sql/call.ts';
import { stopwatch } from '../../data/stopwatch.ts';

/** How far a call has got, as the tool itself reports it. */
export interface Progress {
  progress?: number;
  total?: number;
  message?: string;
}

export interface CallOptions {
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
  /**
   * Called just before the request leaves, and throws if its time is over. Until then, a timeout proves that the
   * call had no effect.
   */
  onSend: () => void;
}

/** Everything that a worker can call, as its packs' files declare it. */
export interface Toolbox {
  extensions: Extensions;
  /** The provisions of its code and connections. */
  provides: string[];
  /** A pack's own model client. */
  model?: ModelClient;
  /** One attempt, which sends nothing after the request's timeout. Throws `EffectError`. */
  call(
    request: ToolRequest | TaskRequest,
    signal: AbortSignal,
    onProgress?: CallOptions['onProgress'],
  ): Promise<Json>;
  close(): Promise<void>;
}

export async function openToolbox(
  packs: Pack[],
  { env, dataDir }: { env: NodeJS.ProcessEnv; dataDir?: string },
): Promise<Toolbox> {
  const codes = await Promise.all(packs.map(importCode));
  const code = joinCode(codes);
  const started: (Started | undefined)[] = [];
  const stopServices = async (): Promise<void> => {
    await Promise.all(started.splice(0).map(async (service) => await service?.close?.()));
  };
  try {
    for (const own of codes) started.push(await own.start?.({ env, dataDir }));
  } catch (error) {
    await stopServices();
    throw error;
  }
  const envs = started.map((own) => ({ ...env, ...own?.env }));
  const connections = new Connections(packs, envs);
  return {
    extensions: code.extensions,
    provides: providedBy(packs, code, envs),
    model: code.model,
    async close() {
      await connections.close();
      await stopServices();
    },
    async call(request, outer, report) {
      const secrets = request.secret?.values ?? [];
      const hide = (text: string): string => masked(connections.hide(text), secrets);
      const onProgress = ({ message, ...rest }: Progress): void =>
        report?.({ ...rest, message: message && hide(message) });
      let sent = false;
      try {
        const result = await inTime(request.timeoutMs, outer, (signal) => {
          const onSend = (): void => {
            signal.throwIfAborted();
            sent = true;
          };
          return dispatch(code, connections, request, { signal, onProgress, onSend });
        });
        return mapResult(
          checked(result ?? {}, hide, secrets),
          request.kind === 'tool' ? targetOf(request).mapping : undefined,
        );
      } catch (error) {
        const { failure, verdict } = EffectError.from(error);
        throw new EffectError(
          {
            ...failure,
            message: hide(failure.message),
            ...(failure.body !== undefined && { body: storable(checked(failure.body, hide, secrets)) }),
          },
          sent ? verdict : { ...verdict, impact: 'none' },
        );
      }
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
  options: CallOptions,
): Promise<Json | void> {
  const { name, args } = request;
  const { signal, onProgress, onSend } = options;
  const context = {
    name,
    idempotencyKey: request.writeKey,
    claims: request.claims ?? {},
    signal,
    progress: (message: string) => onProgress({ message }),
  };
  const sending = <T>(call: () => T): T => {
    onSend();
    return call();
  };
  if (request.kind === 'task') {
    const task = code.tasks.get(name) ?? code.tasks.get(name.split(':')[0]!);
    if (!task) throw notSent('NOT_REGISTERED', `No pack of this worker defines the task ${name}.`);
    return await sending(() => task.run(args as unknown as TaskInput, context));
  }
  const target = targetOf(request);
  const own = code.tools.get(name.toLowerCase());
  if (own) return await sending(() => own(args, context));
  switch (target.type) {
    case 'http':
      return await (await connections.http(target.connection)).call(target, request, options);
    case 'sql':
      return await sending(() => callSql(connections.database(target.connection), target, request, signal));
    case 'mcp':
      return await (await connections.mcp(target.connection)).call(target, request, options);
    case 'handler': {
      const handler = code.toolGroups.get(target.group.toLowerCase());
      if (!handler) throw notSent('NOT_REGISTERED', `No pack of this worker has a handler for ${name}.`);
      return await sending(() => handler(args, context));
    }
  }
}

/**
 * The timeout holds even for a handler that ignores its signal. A process that was paused can go on before its timers
 * fire, so the signal's `throwIfAborted` reads the clock.
 */
async function inTime<T>(
  timeoutMs: number,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  outer.throwIfAborted();
  const own = new AbortController();
  const aborted = new Promise<never>((_, reject) =>
    own.signal.addEventListener('abort', () => reject(own.signal.reason as Error)),
  );
  const failure = { code: 'TIMEOUT', message: `No answer came within ${timeoutMs} ms.` };
  const timeOut = (): void => own.abort(new EffectError(failure, { retryable: true, impact: 'unknown' }));
  const timer = setTimeout(timeOut, timeoutMs);
  const elapsedMs = stopwatch();
  own.signal.throwIfAborted = () => {
    if (elapsedMs() > timeoutMs) timeOut();
    AbortSignal.prototype.throwIfAborted.call(own.signal);
  };
  // `outer` can live as long as the worker, so it must not keep a hold on each call.
  const follow = (): void => own.abort(outer.reason);
  outer.addEventListener('abort', follow);
  try {
    return await Promise.race([work(own.signal), aborted]);
  } finally {
    clearTimeout(timer);
    outer.removeEventListener('abort', follow);
  }
}

/** A copy as plain JSON, within the limits, and without any secret that the other side has echoed. */
function checked(result: Json, hide: (text: string) => string, secrets: string[]): Json {
  if (nestsTooDeep(result))
    throw unusableResult(`The result is nested more than ${RESULT_LIMIT_LEVELS} deep.`);
  // As a number, a code loses its leading zeros.
  const unpadded = secrets.map((secret) => secret.replace(/^0+(?=\d{3})/, ''));
  const text = writeJson(result, undefined, (_key, value) => {
    if (typeof value === 'string') return hide(value);
    if (isNumber(value) && (hide(`${value}`) === MASK || unpadded.includes(`${value}`))) return MASK;
    if (!isObject(value) || Object.keys(value).every((key) => hide(key) === key)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [hide(key), inner]));
  });
  if (Buffer.byteLength(text) > RESULT_LIMIT_BYTES) throw tooLarge();
  return readJson(text);
}
