import { isAudited } from './audit-filter.ts';
import { interactionAt, type Config, type Interaction, type Schema } from '../contract/config.ts';
import type { EffectRequest } from '../../effects/effects.ts';
import type { Payload } from '../contract/extensions.ts';
import { copyJson, detach, type JsonObject } from '../../data/json.ts';
import { Pass } from './pass.ts';
import type { Plan } from '../contract/plan.ts';
import { hasProgress, reportProgress, type Emitter } from './progress.ts';
import type { NamedText } from '../reply/naming.ts';
import { ANY, type Scoped } from '../contract/scope-index.ts';
import type { Settings } from '../contract/settings/settings.ts';
import { ENGINE_KEYS } from '../convengine/signals.ts';
import { newConversation, type Call, type ConversationState, type FlowRun } from '../contract/state.ts';
import type { Message, PastTurn, Reply, TurnHost, TurnInput } from '../contract/turn-contract.ts';
import type { Form, Situation } from '../../language/index.ts';
import { templateScope } from '../convengine/view.ts';
import type { Phrase } from '../contract/wording.ts';
import { awaitedBy, askedBy, type Awaiting } from '../contract/waiting.ts';

/** One turn as it runs: its own copy of the conversation's state, and what the steps have found so far. */
export class Turn {
  /** The message, with its text masked where that may hold a secret. */
  message: Message;
  /** What the user typed, where the message's text is masked. Only code that stores nothing may read it. */
  secretText: string | undefined;
  /** The secret slots' values. They are never stored, and end with the turn. */
  readonly secrets: JsonObject = {};
  readonly number: number;
  /** The active version, which decides policies, new runs and disabled tools. */
  readonly active: Config;
  /** The current run's version. */
  config: Config;
  state: ConversationState;
  /** The caller's `inputParams`, less those that belong to the engine or to a rule. */
  readonly offered: JsonObject;
  /** `offered`, if an app sent it, which rules and code may trust. An end user's own `inputParams` only fill slots. */
  readonly params: JsonObject;
  pass: Pass;
  /** The pass whose run was put on the stack in this turn, and the question that it would have asked. */
  interrupted: { pass: Pass; run: FlowRun; question?: Payload } | undefined;
  /** Sentences that go before the response. */
  readonly notices: string[] = [];
  payload: Payload | undefined;
  /** The texts rendered so far, and the name of the one that became the reply. */
  readonly texts: NamedText[] = [];
  naming: Pick<Reply, 'responseKey' | 'variables'> | undefined;
  /** The run that ended in this turn, where the reply already speaks for the one that it had interrupted. */
  finished: Scoped | undefined;
  blocked = false;
  /** Nothing has happened but that time has passed. */
  idle = false;
  step = '';
  modelCalls = 0;
  /** The writes that were sent, or may have been. */
  readonly writes: Call[] = [];
  /** The rules that have made their call. The steps can repeat within a turn, and a rule's call does not. */
  readonly spentRules = new Set<number>();
  recalled: PastTurn[] = [];
  readonly afterwards: EffectRequest[] = [];
  private readonly counts = new Map<string, number>();

  constructor(
    readonly input: TurnInput,
    readonly host: TurnHost,
  ) {
    this.message = input.message;
    this.number = input.number;
    this.config = this.active = input.config;
    this.state = copyJson(input.state) ?? newConversation(input.config.version);
    this.state.locale = input.message.locale ?? this.state.locale;
    this.state.timeZone = input.message.timeZone ?? this.state.timeZone;
    const { event, caller } = input.message;
    if (!event) this.state.claims = caller && { ...caller.claims, sub: caller.id };
    this.pass = new Pass(input.message.text);
    this.pass.startState = this.run.state;
    const given = Object.entries(input.message.inputParams ?? {});
    this.offered = Object.fromEntries(
      given.filter(([key]) => !ENGINE_KEYS.has(key) && !this.active.ruleParams.has(key)),
    );
    this.params = input.message.fromUser ? {} : this.offered;
  }

  get run(): FlowRun {
    return this.state.run;
  }

  /** What the run waits for, leaving aside an open check. Until the reply is settled, that is the last turn's wait. */
  get awaits(): Awaiting['kind'] {
    return awaitedBy(this.run).kind;
  }

  /** The slots that the open question asks for. */
  get asked(): string[] {
    return askedBy(this.run);
  }

  /** Whether the message has changed the run's state or values. */
  get hasMoved(): boolean {
    return this.run.state !== this.pass.startState || this.pass.slotsChanged;
  }

  get settings(): Settings {
    return this.config.settings;
  }

  get timeZone(): string {
    return this.state.timeZone ?? this.settings['turnkeep.time-zone'];
  }

  /** What the reader needs in order to place a date, and to show one. */
  get clock(): Pick<Situation, 'now' | 'timeZone' | 'locale'> {
    return { now: this.input.now, timeZone: this.timeZone, locale: this.state.locale };
  }

  /** The state's own schema, else its intent's, else the one that this run last had. */
  get schema(): Schema | undefined {
    const { intent, state, formId } = this.run;
    const { schemas, schemaById } = this.config;
    return schemas.at(intent, state)[0] ?? schemas.at(intent, ANY)[0] ?? schemaById.get(formId ?? NaN);
  }

  get form(): Form | undefined {
    return this.schema?.form;
  }

  /** The empty slots that cannot be skipped. */
  get required(): string[] {
    const required = this.form?.missing(this.run.slots) ?? [];
    return required.length > 0 || this.run.collecting?.optional
      ? required
      : this.unfilled(this.run.collecting?.slots, false);
  }

  /** The slots to ask for: the empty required ones, or else one optional slot that has not been skipped. */
  get missing(): string[] {
    const { form, run, required } = this;
    if (required.length > 0 || !form) return required;
    // A guess that no step will come to holds the run back until it is checked.
    const guessed = Object.keys(run.guesses ?? {}).filter((name) => !this.plan?.collects.has(name));
    const offered = form.slots
      .filter(({ name, schema }) => schema['x-ask'] === true || guessed.includes(name))
      .map(({ name }) => name);
    return this.unfilled(run.collecting?.slots ?? offered).slice(0, 1);
  }

  /** The given slots that have no value. Where they are `skippable`, those that the user has skipped are left out. */
  unfilled(slots: string[] = [], skippable = true): string[] {
    const { run, secrets } = this;
    return slots.filter(
      (name) =>
        !Object.hasOwn(run.slots, name) &&
        !Object.hasOwn(secrets, name) &&
        !(skippable && run.skipped.includes(name)),
    );
  }

  get plan(): Plan | undefined {
    return this.config.planners.inForce(this.run)[0]?.plan;
  }

  get interaction(): Interaction {
    return interactionAt(this.config, this.run);
  }

  /** The time at which a span of so many minutes from now ends. Null for a span with no end, which is 0 or less. */
  after(minutes: number): number | null {
    return minutes > 0 ? this.input.now + Math.ceil(minutes * 60_000) : null;
  }

  /** `name`, then `name#2` and so on: the same in every re-run of this turn. */
  uniqueKey(name: string): string {
    const count = (this.counts.get(name) ?? 0) + 1;
    this.counts.set(name, count);
    return count === 1 ? name : `${name}#${count}`;
  }

  /** Records an event, and gives the text of the `ce_verbose` row for it, if there is one. */
  audit(stage: string, payload: JsonObject = {}, emitter?: Emitter): string | undefined {
    if (isAudited(this.active.settings, stage)) this.record(stage, payload);
    if (!hasProgress(this.config, emitter?.determinant ?? stage)) return undefined;
    return reportProgress(this, { source: this.step, determinant: stage, ...emitter }, payload);
  }

  record(stage: string, details: JsonObject): void {
    const { intent, state } = this.run;
    // Copied, because the events are stored later, when the state that they point into has moved on.
    const payload: JsonObject = detach({ intent, state, ...details });
    if (this.active.settings['convengine.audit.persist-meta']) {
      const { conversationId, now } = this.input;
      payload._meta = { stage, conversationId, emittedAt: new Date(now).toISOString(), intent, state };
    }
    this.host.log.events.push({ stage, step: this.step, payload });
  }

  say(phrase: Phrase, values: JsonObject = {}): string {
    const text = this.config.wording[phrase].render(templateScope(this, values));
    this.texts.push({ key: `turnkeep.${phrase}`, text, variables: values });
    return text;
  }

  notice(phrase: Phrase, values?: JsonObject): void {
    this.notices.push(this.say(phrase, values));
  }
}
