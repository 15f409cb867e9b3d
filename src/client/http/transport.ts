/** Requests to a gateway. It uses only what browsers have too. */
import { readJson, writeJson } from '../../data/json.ts';
import { retryAfterMs } from '../../effects/retry-after.ts';

export interface ClientOptions {
  /** The gateway's address. It may have a path, as behind a proxy. */
  url: string;
  /** An app key or an end user's token, or a function that gives the current one for each request. */
  token?: string | (() => string | Promise<string>);
  /** How often a request that is safe to repeat is sent again, if it may work later. Default: 5. */
  retries?: number;
  fetch?: typeof fetch;
}

export interface Call {
  /** Under `/api/v1/conversation/`. */
  path: string;
  query?: Record<string, string | number | undefined>;
  /** Makes it a POST. */
  body?: object;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 30_000;

/** A refusal by the gateway. With `UNREACHABLE` or `UNEXPECTED_ANSWER`, none answered. */
export class TurnkeepError extends Error {
  override readonly name = 'TurnkeepError';

  constructor(
    message: string,
    readonly errorCode: string,
    readonly status?: number,
    readonly retryAfterMs?: number,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  /** Whether the same request may work later. */
  get temporary(): boolean {
    return this.status === undefined || [408, 429, 502, 503, 504].includes(this.status);
  }
}

/** One attempt. `read` is part of it, since a connection can break in the middle of a body. */
export async function request<T>(
  options: ClientOptions,
  { path, query = {}, body, headers, signal }: Call,
  read: (response: Response) => T | Promise<T>,
): Promise<T> {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const search = new URLSearchParams(given.map(([name, value]): [string, string] => [name, `${value}`]));
  const url = `${options.url.replace(/\/+$/, '')}/api/v1/conversation/${path}${given.length ? `?${search}` : ''}`;
  const token = typeof options.token === 'function' ? await options.token() : options.token;
  // Built first, so that a bad address or token is the caller's error and not an outage.
  const outgoing = new Request(url, {
    method: body ? 'POST' : 'GET',
    headers: {
      ...headers,
      ...(body && { 'content-type': 'application/json' }),
      ...(token && { authorization: `Bearer ${token}` }),
    },
    body: writeJson(body),
  });
  const { fetch = globalThis.fetch } = options;
  try {
    const response = await fetch(outgoing, { signal });
    if (!response.ok) throw await refusalIn(response);
    return await read(response);
  } catch (cause) {
    signal?.throwIfAborted();
    if (cause instanceof TurnkeepError) throw cause;
    throw new TurnkeepError(`No gateway answers at ${options.url}.`, 'UNREACHABLE', undefined, undefined, {
      cause,
    });
  }
}

export async function jsonIn<T>(response: Response): Promise<T> {
  requireType(response, 'application/json');
  return readJson(await response.text()) as T;
}

export function requireType(response: Response, type: string): void {
  if (!response.headers.get('content-type')?.startsWith(type)) throw unexpected(response);
}

/** Waits before the next attempt, or throws the error if there should be none. */
export async function recover(
  error: unknown,
  failures: number,
  retries: number,
  signal?: AbortSignal,
): Promise<void> {
  if (!(error instanceof TurnkeepError) || !error.temporary || failures > retries) throw error;
  const backoff = Math.min(FIRST_PAUSE_MS * 2 ** (failures - 1), 4000) * (1 + Math.random() / 4);
  if ((error.retryAfterMs ?? 0) > LONGEST_PAUSE_MS && retries !== Infinity) throw error;
  await pause(Math.max(backoff, error.retryAfterMs ?? 0), signal);
}

/** Ends early if the signal aborts. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, signal?.aborted ? 0 : ms);
    signal?.addEventListener('abort', end);
  });
}

async function refusalIn(response: Response): Promise<TurnkeepError> {
  const body = (await response.json().catch(() => null)) as { errorCode?: string; message?: string } | null;
  if (!body?.errorCode || !body.message) return unexpected(response);
  return new TurnkeepError(body.message, body.errorCode, response.status, retryAfterMs(response.headers));
}

function unexpected({ url, status }: Response): TurnkeepError {
  const message = `${url} answered ${status}, and not as a Turnkeep gateway does.`;
  return new TurnkeepError(message, 'UNEXPECTED_ANSWER', status);
}
