/** The part of the packs' code that the engine sees. All of it is pure: its I/O is a task. */
import type { CallPolicy } from './config.ts';
import type { Outcome } from '../../effects/effects.ts';
import type { Json, JsonObject } from '../../data/json.ts';

/** What a hook, custom step or transformer may see and do. It can run several times in one turn. */
export interface TurnAccess {
  readonly conversationId: string;
  readonly text: string;
  readonly intent: string;
  readonly state: string;
  /** Copies: changing them changes nothing. */
  readonly slots: JsonObject;
  readonly inputParams: JsonObject;
  readonly context: JsonObject;
  /** The end user's verified claims, with their id as `sub`. Empty where the caller named no user. */
  readonly claims: JsonObject;
  setState(state: string): void;
  /** As the rule action `SET_INPUT_PARAM`. */
  setInputParam(key: string, value: Json): void;
  audit(stage: string, payload?: JsonObject): void;
  /** Shows the user a progress text. */
  progress(text: string): void;
  task(name: string, args?: JsonObject): Promise<Outcome>;
}

type Awaitable<T> = T | Promise<T>;

/** A hook cannot stop the turn. What it throws is audited as `STEP_HOOK_ERROR`. */
export interface StepHook {
  name: string;
  /** The steps that it applies to; all of them if absent. */
  steps?: string[];
  before?(step: string, turn: TurnAccess): Awaitable<void>;
  after?(step: string, turn: TurnAccess): Awaitable<void>;
  onError?(step: string, turn: TurnAccess, error: unknown): Awaitable<void>;
}

export type CustomStep = ({ before: string } | { after: string }) & {
  name: string;
  /** Returning a reply ends the turn with it. */
  run(turn: TurnAccess): Awaitable<{ reply: string } | void>;
};

export interface Payload {
  type: 'TEXT' | 'JSON';
  value: string;
}

/** Applies in its scope, which is everywhere by default. Returning nothing keeps the value. */
export interface Transformer<T> {
  intent?: string;
  state?: string;
  transform(value: T, turn: TurnAccess): Awaitable<T | undefined>;
}

/** Asked before each call of its tool or task. Anything but `true`, a throw included, refuses the call. */
export type Authorizer = (call: { name: string; args: JsonObject }, turn: TurnAccess) => Awaitable<boolean>;

export interface Extensions {
  /** Container providers are here as `container:NAME`, and the memory store as `memory:read` and `memory:write`. */
  tasks: Map<string, Pick<CallPolicy, 'safety' | 'needsConfirmation'> & Partial<CallPolicy>>;
  /** By tool code or task name, in lower case. */
  authorizers: Map<string, Authorizer>;
  hooks: StepHook[];
  steps: CustomStep[];
  responseTransformers: Transformer<Payload>[];
  containerTransformers: Transformer<Json>[];
}

export const NO_EXTENSIONS: Extensions = {
  tasks: new Map(),
  authorizers: new Map(),
  hooks: [],
  steps: [],
  responseTransformers: [],
  containerTransformers: [],
};
