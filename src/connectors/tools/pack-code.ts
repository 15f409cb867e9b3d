/** What a pack's `extensions.ts` exports by default. */
import type { RetryPolicy, Safety } from '../../effects/effects.ts';
import type { Authorizer, CustomStep, Payload, StepHook, Transformer } from '../../engine/index.ts';
import type { Json, JsonObject } from '../../data/json.ts';
import type { ModelClient } from '../model/model-client.ts';

export interface CallContext {
  /** The tool's code, or the task's `bean:method`. */
  name: string;
  /** Set for a write, and the same on each attempt at it. */
  idempotencyKey: string | undefined;
  /** The end user's verified claims, with their id as `sub`. Empty where the caller named no user. */
  claims: JsonObject;
  /** Fires at the timeout, or when the worker stops. Call its `throwIfAborted` just before a write leaves. */
  signal: AbortSignal;
  /** Shows the user a text while the call runs. */
  progress(text: string): void;
}

/** Throw `EffectError` to say whether a failure may be retried, and whether it had an effect. */
export type Handler<Input> = (input: Input, context: CallContext) => Json | void | Promise<Json | void>;

export interface TaskInput {
  conversationId: string;
  intent: string;
  state: string;
  text: string;
  slots: JsonObject;
  inputParams: JsonObject;
  /** What the caller adds: a hook's arguments, a container's input, or the `slot` and `value` to validate. */
  args: JsonObject;
}

export interface Task {
  /** `once` by default. */
  safety?: Safety;
  /** True by default. Only a write needs a confirmation. */
  needsConfirmation?: boolean;
  /** The write waits for an operator. False by default. */
  needsApproval?: boolean;
  timeoutMs?: number;
  retry?: RetryPolicy;
  run: Handler<TaskInput>;
}

export interface PackCode {
  /** By `bean:method`, or by `bean` alone for all its methods. */
  tasks?: Record<string, Task>;
  /** By tool code. */
  tools?: Record<string, Handler<JsonObject>>;
  /** By tool group, for tools with no handler of their own. */
  toolGroups?: Record<string, Handler<JsonObject>>;
  containers?: Record<string, Handler<TaskInput>>;
  /** By tool code, `bean:method` or `bean`. */
  authorize?: Record<string, Authorizer>;
  hooks?: StepHook[];
  steps?: CustomStep[];
  responseTransformers?: Transformer<Payload>[];
  containerTransformers?: Transformer<Json>[];
  /** Memory kept outside Turnkeep. `read` gives a text to recall; `write` gets the summary as `args.summary`. */
  memoryStore?: { read: Handler<TaskInput>; write: Handler<TaskInput> };
  /** Takes the place of the OpenAI-compatible client. */
  model?: ModelClient;
  /** Runs when a worker starts. The variables that it returns are seen by this pack's connections. */
  start?(options: { env: NodeJS.ProcessEnv; dataDir: string | undefined }): Promise<Started | undefined>;
}

export interface Started {
  env?: Record<string, string>;
  close?(): Promise<void>;
}
