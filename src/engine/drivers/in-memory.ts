/** A conversation with no database and no Temporal. Each effect is tried once, by a plain call. */
import type { Config } from '../contract/config.ts';
import { EffectError, type EffectRequest, type Outcome } from '../../effects/effects.ts';
import { printed } from '../../expressions/scope.ts';
import { NO_EXTENSIONS, type Extensions } from '../contract/extensions.ts';
import { storable, type Json } from '../../data/json.ts';
import { searchByWords } from '../memory/word-search.ts';
import { runTurn } from '../turn/run-turn.ts';
import type { ConversationState } from '../contract/state.ts';
import type { Archive, Digest, Message, PastTurn, Reply, TurnLog } from '../contract/turn-contract.ts';

export interface InMemoryOptions {
  config: Config;
  /** Gives an effect's result, or throws `EffectError`. */
  perform(request: EffectRequest): Json | Promise<Json>;
  hasModel?: boolean;
  extensions?: Extensions;
  conversationId?: string;
  /** Random by default. A fixed one gives the same write keys on every run. */
  nonce?: string;
  now?: () => number;
}

const PUBLIC_URL = 'http://gateway.invalid';

export class InMemoryConversation {
  state: ConversationState | null = null;
  turn = 0;
  /** When a `timer` event is due. */
  wakeAt: number | null = null;
  /** The active version. Assign another to publish it. */
  config: Config;
  private readonly nonce: string;
  private readonly versions = new Map<number, Config>();
  private readonly history: PastTurn[] = [];
  private digest: Digest | undefined;
  /** The latest wait of each step. It is kept after its run ends, since a callback can come late. */
  private readonly waits = new Map<string, string>();
  private readonly writes = new Map<string, { name: string; outcome: Outcome }>();

  private readonly archive: Archive = {
    config: (version) => Promise.resolve(this.versions.get(version)!),
    recentTurns: (afterTurn, limit) => Promise.resolve(this.turnsAfter(afterTurn).slice(-limit).reverse()),
    searchTurns: (text, afterTurn, limit) =>
      Promise.resolve(searchByWords(this.turnsAfter(afterTurn), text, limit)),
  };

  constructor(private readonly options: InMemoryOptions) {
    this.config = options.config;
    this.nonce = options.nonce ?? crypto.randomUUID();
  }

  /** The sender has seen every reply so far, unless `seenTurn` says otherwise. */
  async send(text: string, extras: Partial<Message> = {}): Promise<Reply & { log: TurnLog }> {
    const {
      conversationId = 'in-memory',
      hasModel = false,
      extensions = NO_EXTENSIONS,
      now = Date.now,
    } = this.options;
    const { config, state, nonce, archive } = this;
    const message = { id: `m${this.turn + 1}`, text, seenTurn: this.turn, ...extras };
    const number = ++this.turn;
    const log: TurnLog = { events: [], steps: [] };
    const run = (_key: string, request: EffectRequest): Promise<Outcome> => this.run(request);
    this.versions.set(config.version, config);
    const result = await runTurn(
      {
        conversationId,
        nonce,
        number,
        now: now(),
        message,
        state,
        config,
        hasModel,
        digest: this.digest,
        publicUrl: PUBLIC_URL,
      },
      { effects: { model: run, tool: run, task: run }, archive, extensions, log },
    );
    this.state = result.state;
    this.wakeAt = result.wakeAt;
    for (const { steps } of [...result.state.stack, result.state.run])
      for (const { address, wait } of steps) if (wait) this.waits.set(address, wait.id);
    if (result.reply.success && result.status === 'RUNNING') {
      this.history.push({
        turn: number,
        user: result.maskedText ?? text,
        assistant: result.reply.payload.value,
      });
    }
    for (const request of result.afterwards ?? []) {
      const outcome = await this.run(request);
      if (request.kind === 'model' && outcome.kind === 'succeeded')
        this.digest = { through: number, text: printed(outcome.result) };
    }
    return Object.assign(result.reply, { log });
  }

  /** Settles the tool's unknown write, as an operator would, and gives the turn that follows. */
  settle(
    tool: string,
    outcome: Outcome & { kind: 'succeeded' | 'failed' },
  ): Promise<Reply & { log: TurnLog }> {
    const [writeKey, write] =
      [...this.writes].find(([, { name, outcome }]) => name === tool && outcome.kind === 'unknown') ?? [];
    if (!writeKey || !write) throw new Error(`No write of ${tool} is unknown.`);
    write.outcome = outcome;
    return this.send('', { event: { kind: 'settled', writeKey, tool, outcome: outcome.kind } });
  }

  /** Answers the wait of the step with this name, or the wait with this id, and gives the turn that follows. */
  callback(step: string, result: Json): Promise<Reply & { log: TurnLog }> {
    const wait = this.waits.get(step) ?? [...this.waits.values()].find((id) => id === step);
    const steps = [...this.waits.keys()].join(', ') || 'none';
    if (!wait) throw new Error(`No step named ${step} has waited for a callback. Those that have: ${steps}.`);
    return this.send('', { event: { kind: 'callback', wait, result } });
  }

  private turnsAfter(number: number): PastTurn[] {
    return this.history.filter(({ turn }) => turn > number);
  }

  private async run(request: EffectRequest): Promise<Outcome> {
    const key = request.kind === 'model' ? undefined : request.writeKey;
    if (key === undefined) return await this.attempt(request, 'read');
    const before = this.writes.get(key)?.outcome;
    const unsure = before?.kind === 'unknown';
    if (before?.kind === 'succeeded' || (unsure && 'safety' in request && request.safety === 'once'))
      return before;
    const others = [...this.writes].filter(([other, { name }]) => other !== key && name === request.name);
    if (others.some(([, { outcome }]) => outcome.kind === 'unknown')) return { kind: 'blocked' };
    const harmless = 'transient' in request && !unsure;
    const outcome = await this.attempt(request, harmless ? 'read' : unsure ? 'resend' : 'write');
    this.writes.set(key, { name: request.name, outcome });
    return outcome;
  }

  private async attempt(request: EffectRequest, as: 'read' | 'write' | 'resend'): Promise<Outcome> {
    try {
      return { kind: 'succeeded', result: storable(await this.options.perform(request)) };
    } catch (thrown) {
      const { failure, verdict } = EffectError.from(thrown);
      const settled =
        as === 'read' || verdict.impact === 'refused' || (as === 'write' && verdict.impact === 'none');
      return settled
        ? { kind: 'failed', error: { ...failure, final: !verdict.retryable } }
        : { kind: 'unknown' };
    }
  }
}
