import type { Json, JsonObject } from '../data/json.ts';

export const RESULT_LIMIT_BYTES = 256 * 1024;
/** Deeper nesting would overflow the stack of whatever walks the result. */
export const RESULT_LIMIT_LEVELS = 100;

export function nestsTooDeep(value: unknown, levels: number = RESULT_LIMIT_LEVELS): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => nestsTooDeep(inner, levels - 1));
}

/** What may be done after a failure: retry, retry under the same key, or retry only if nothing was sent. */
export type Safety = 'read' | 'idempotent' | 'once';

export interface RetryPolicy {
  maxAttempts: number;
  initialBackoffMs: number;
  backoffMultiplier: number;
  maxBackoffMs: number;
}

interface Bounded {
  /** The limit on one attempt. */
  timeoutMs: number;
  retry: RetryPolicy;
}

export interface ModelRequest extends Bounded {
  kind: 'model';
  /** Why the model is asked, such as `understand`, `plan` or `respond`. */
  name: string;
  intent: string;
  state: string;
  messages: { role: 'system' | 'user'; content: string }[];
  temperature?: number;
  /** Asks for a JSON document of this shape. */
  schema?: JsonObject;
  /** It may hold a sensitive value, so its prompt and answer stay out of the log of calls. */
  private?: true;
}

interface CallRequest extends Bounded {
  name: string;
  args: JsonObject;
  safety: Safety;
  /** Set on every write, and sent to the other side as its idempotency key. */
  writeKey?: string;
  /** The write only sends or checks a code. If it gets no answer it counts as failed, since it is safe to make anew. */
  transient?: true;
  /** The end user's, where the caller named one. */
  claims?: JsonObject;
  /** Set where `args` hold a secret: what may be stored in their place, and the texts to keep out of the result. */
  secret?: { maskedArgs: JsonObject; values: string[] };
}

export interface ToolRequest extends CallRequest {
  kind: 'tool';
  /** How the tool's row says to reach it. Only `src/connectors/tools` looks inside. */
  target: JsonObject;
}

export interface TaskRequest extends CallRequest {
  kind: 'task';
}

export type EffectRequest = ModelRequest | ToolRequest | TaskRequest;

export interface Failure {
  code: string;
  message: string;
  /** The HTTP status, where the other side answered. */
  status?: number;
  /** What it sent with that status: its JSON, or else `{text}`. */
  body?: Json;
  /** Trying again would not help, as opposed to the retries having run out. */
  final?: boolean;
}

/** A model's `result` is its text. */
export type Outcome =
  | { kind: 'succeeded'; result: Json }
  | { kind: 'failed'; error: Failure }
  /** This write may have been sent, and has no recorded answer. */
  | { kind: 'unknown' }
  /** Not sent, because an earlier write by the same tool in this conversation is unknown. */
  | { kind: 'blocked' };

/** The engine's only way out. `key` names the effect within its turn, and is the same on every re-run. */
export interface Effects {
  model(key: string, request: ModelRequest): Promise<Outcome>;
  tool(key: string, request: ToolRequest): Promise<Outcome>;
  task(key: string, request: TaskRequest): Promise<Outcome>;
}

/**
 * What a failed attempt proves about a write: that this attempt had no effect (`none`), that the other side
 * looked at the request and turned it down (`refused`), or nothing (`unknown`).
 */
export type Impact = 'none' | 'refused' | 'unknown';

/** One failed attempt at an effect. Anything else that an attempt throws is retryable, with unknown impact. */
export class EffectError extends Error {
  constructor(
    readonly failure: Failure,
    readonly verdict: { retryable: boolean; impact: Impact; retryAfterMs?: number },
  ) {
    super(failure.message);
  }

  static from(error: unknown): EffectError {
    if (error instanceof EffectError) return error;
    const message = error instanceof Error ? error.message : String(error);
    return new EffectError({ code: 'CALL_FAILED', message }, { retryable: true, impact: 'unknown' });
  }
}
