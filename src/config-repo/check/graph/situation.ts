/** What can be known of a conversation without running it. Each situation stands for many real ones. */
import {
  ANY,
  type Config,
  type Interaction,
  type PendingAction,
  type Rule,
  type Schema,
  type Scoped,
} from '../../../engine/index.ts';
import type { TableName } from '../../rows/tables.ts';
import type { Possible } from './conditions.ts';

export interface RowRef {
  table: TableName;
  id: number | string;
}

/** How a situation came about, from its last move backwards. */
export interface Trail extends Scoped {
  by: RowRef;
  before: Trail | undefined;
}

/** What lasts from turn to turn. */
export interface Lasting extends Scoped {
  formId?: number;
  /** The required slots that surely have a value. */
  filled: string[];
  /** The latest confirmation of the run. */
  confirmation?: 'asked' | 'accepted';
  /** A call failed, and no retry has got past it. */
  stalled?: boolean;
  /** What rules have stored, of the keys that rules read. */
  params: Record<string, Possible>;
  trail: Trail;
}

export interface Situation extends Lasting {
  /** `aside` is neither a yes nor a no to an open confirmation; `free` comes where none is open. */
  message: 'opening' | 'yes' | 'no' | 'aside' | 'free' | 'retry';
  /** The state in which the turn began. */
  startState: string;
  failedIn?: string;
  action?: 'EXECUTED' | 'REJECTED' | 'FAILED';
  /** The tool that a rule has asked for, and how its call ended. */
  request?: { code: string; by: Rule };
  direct?: 'SUCCESS' | 'ERROR';
  chain?: 'ANSWERED' | 'STOPPED' | 'ERROR' | 'ASKING';
  extractedFor?: number;
  plannedIn?: string;
  /** Leads to the turn's earlier guesses, so that a state's many rules share one list. */
  lastGuess?: Guess;
}

/** A rule that may or may not have matched in a situation, and which of the two is supposed. */
export interface Guess {
  rule: Rule;
  fired: boolean;
  at: Situation;
}

/** This turn's, oldest first. */
export function guessesOf(at: Situation): Guess[] {
  const guesses: Guess[] = [];
  for (let guess = at.lastGuess; guess; guess = guess.at.lastGuess) guesses.push(guess);
  return guesses.reverse();
}

/** Equal for situations that go on in the same ways. */
export function identityOf(at: Situation): string {
  const { intent, state, formId, filled, confirmation, stalled, message, failedIn, action } = at;
  const asker = message === 'yes' ? at.startState : undefined;
  const lasting = [intent, state, formId, filled.length, confirmation, stalled, JSON.stringify(at.params)];
  const calls = [action, at.request?.code, at.direct, at.chain, at.extractedFor, at.plannedIn];
  // Joined, as that leaves out what is undefined, and a large pack has many thousands of these.
  return [...lasting, message, asker, failedIn, at.lastGuess !== undefined, ...calls].join(' ');
}

/** `flatMap`, which on Node 20 is several times slower than this loop. */
export function branchOut<From, To>(open: From[], step: (one: From) => To[]): To[] {
  if (open.length === 1) return step(open[0]!);
  const all: To[] = [];
  for (const one of open) for (const next of step(one)) all.push(next);
  return all;
}

export function nextTurn(at: Lasting, message: Situation['message']): Situation {
  // Every key is written out, as copying objects of one shape is several times faster.
  return {
    intent: at.intent,
    state: at.state,
    formId: at.formId,
    filled: at.filled,
    confirmation: at.confirmation,
    stalled: at.stalled,
    params: at.params,
    trail: at.trail,
    message,
    startState: at.state,
    failedIn: undefined,
    action: undefined,
    request: undefined,
    direct: undefined,
    chain: undefined,
    extractedFor: undefined,
    plannedIn: undefined,
    lastGuess: undefined,
  };
}

export function schemaAt(
  { schemas, schemaById }: Config,
  { intent, state, formId }: Lasting,
): Schema | undefined {
  return schemas.at(intent, state)[0] ?? schemas.at(intent, ANY)[0] ?? schemaById.get(formId ?? NaN);
}

const required = new WeakMap<Schema, string[]>();

/** The required slots of the schema in force, of which at least one is empty. */
export function lackingAt(config: Config, at: Lasting): string[] {
  const schema = schemaAt(config, at);
  if (!schema) return [];
  if (!required.has(schema)) required.set(schema, schema.form.missing({}));
  return required.get(schema)!.filter((name) => !at.filled.includes(name));
}

export function interactionAt(config: Config, at: Scoped): Pick<Interaction, 'mode' | 'allows'> {
  const row = config.prompts.inForce(at).find(({ interaction }) => interaction);
  return row?.interaction ?? { mode: 'NORMAL', allows: [] };
}

export function actionsAt(config: Config, at: Scoped): PendingAction[] {
  const { mode, allows } = interactionAt(config, at);
  const asks = allows.includes('affirm') || mode === 'PENDING_ACTION';
  return mode === 'FINAL'
    ? []
    : config.pendingActions.inForce(at).filter(({ state }) => asks || state !== ANY);
}

export function asksForYes(config: Config, at: Scoped): boolean {
  return interactionAt(config, at).allows.includes('affirm') || actionsAt(config, at).length > 0;
}

/** Such as `IDLE -> ASKING (ce_rule 4)`. */
export function describeTrail(last: Trail): string {
  const steps: string[] = [];
  for (let trail: Trail | undefined = last; trail; trail = trail.before) {
    const { intent, state, by, before } = trail;
    steps.unshift(`${intent === before?.intent ? '' : `${intent}/`}${state} (${by.table} ${by.id})`);
  }
  return steps.join(' -> ');
}
