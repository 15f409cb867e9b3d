/** One conversation, run again turn by turn on its recorded clock and answers. */
import {
  runTurn,
  type Archive,
  type Config,
  type ConversationState,
  type Extensions,
  type Message,
  type PastTurn,
  type Reply,
  type TurnResult,
} from '../../engine/index.ts';
import type { EffectRequest, Outcome } from '../../effects/effects.ts';
import { readJson, sameJson, writeJson, type Json, type JsonObject } from '../../data/json.ts';
import { MASK, REDACTED } from '../../data/mask.ts';
import { unsigned, type Reader, type RecordedTurn } from './reads.ts';
import { RecordedCalls, shownCall, type Difference, type ShownCall } from './recorded-calls.ts';

export interface Comparison {
  differences: Difference[];
  /** A call with no recorded answer. The conversation cannot go on from it. */
  wouldCall?: ShownCall;
  /** A deadline fell due before this message. The conversation cannot go on from that either. */
  missedDeadline?: string;
}

export interface Sources {
  reader: Reader;
  extensions: Extensions;
  /** What to run in place of a published version. */
  config(version: number): Promise<Config>;
}

const FAULTS = ['NO_CONFIGURATION', 'CONVERSATION_PERSIST_FAILED', 'JOURNAL_MISMATCH'];

/** Why the record of this turn is not enough to run it again, if so. */
export function obstacleIn({ content, reply }: RecordedTurn): string | undefined {
  if ([MASK, REDACTED].some((mask) => content.text.includes(mask)))
    return 'its message held a secret or a card number, and is stored masked';
  return FAULTS.includes(reply.errorCode ?? '')
    ? `it failed with ${reply.errorCode}, which no pack decides`
    : undefined;
}

export function isSame({ differences, wouldCall, missedDeadline }: Comparison): boolean {
  return differences.length === 0 && !wouldCall && !missedDeadline;
}

export class Rerun {
  private state: ConversationState | null = null;
  private wakeAt: number | null = null;
  private readonly history: PastTurn[] = [];
  private readonly writeKeys = new Map<string, string>();

  constructor(private readonly sources: Sources) {}

  async next(turn: RecordedTurn): Promise<Comparison> {
    const { conversationId, number, content, pin } = turn;
    const { wakeAt } = this;
    if (wakeAt !== null && content.event?.kind !== 'timer' && wakeAt < turn.acceptedAt)
      return { differences: [], missedDeadline: instant(wakeAt) };

    const calls = new RecordedCalls(turn, this.writeKeys);
    const answer = (_key: string, request: EffectRequest): Promise<Outcome> =>
      Promise.resolve(calls.answer(request));
    const { version, ...pinned } = pin;
    const result = await runTurn(
      {
        ...pinned,
        conversationId,
        number,
        nonce: 'replay',
        state: this.state,
        message: this.messageOf(turn),
        config: await this.sources.config(version!),
      },
      {
        effects: { model: answer, tool: answer, task: answer },
        archive: this.archiveAt(turn),
        extensions: this.sources.extensions,
        log: { events: [], steps: [] },
      },
    );
    this.keep(turn, result);

    const made = Object.values(turn.journal.entries).map(({ request }) => shownCall(request));
    const differences = [
      ...(calls.unanswered ? [] : between(visible(turn.reply), visible(unsigned(result.reply)))),
      ...(content.notBefore && wakeAt
        ? between({ deadline: instant(content.notBefore) }, { deadline: instant(wakeAt) })
        : []),
      ...between({ calls: made as unknown as Json }, { calls: calls.asked as unknown as Json }),
      ...calls.differences,
    ];
    return { differences, wouldCall: calls.unanswered };
  }

  private messageOf({ messageId, content, seenTurn, hasty, inputParams }: RecordedTurn): Message {
    const { notBefore, mayBeQueued, ...message } = structuredClone(content);
    const { event } = message;
    if (event?.kind === 'settled') event.writeKey = this.writeKeys.get(event.writeKey) ?? event.writeKey;
    return { ...message, id: messageId, seenTurn, hasty, ...(inputParams && { inputParams }) };
  }

  private archiveAt({ conversationId: id, number }: RecordedTurn): Archive {
    const { history, sources } = this;
    return {
      config: (version) => sources.config(version),
      recentTurns: (afterTurn, limit) =>
        Promise.resolve(
          history
            .slice(-limit)
            .filter(({ turn }) => turn > afterTurn)
            .reverse(),
        ),
      // Only the database ranks words as it did when the turn first ran.
      async searchTurns(text, afterTurn, limit) {
        const found = await sources.reader('recall', { id, text, afterTurn, turn: number, limit });
        return found.flatMap((wanted) => history.find(({ turn }) => turn === wanted) ?? []);
      },
    };
  }

  private keep(
    { number, content }: RecordedTurn,
    { state, wakeAt, reply, status, maskedText }: TurnResult,
  ): void {
    this.state = readJson(writeJson(state)) as unknown as ConversationState;
    this.wakeAt = wakeAt;
    const assistant = unsigned(reply.payload.value);
    const spoken = content.event ? assistant !== '' : content.text.trim() !== '';
    if (reply.success && status === 'RUNNING' && spoken)
      this.history.push({ turn: number, user: maskedText ?? content.text, assistant });
  }
}

function visible({ payload, intent, state, errorCode, choices = [] }: Reply): JsonObject {
  const labels = choices.map((choice) => (choice as JsonObject).label!);
  return { reply: payload.value, intent, state, error: errorCode, choices: labels };
}

function between(before: JsonObject, after: JsonObject): Difference[] {
  return Object.keys(before)
    .filter((what) => !sameJson(before[what], after[what]))
    .map((what) => ({ what, before: before[what]!, after: after[what]! }));
}

function instant(ms: number): string {
  return new Date(ms).toISOString();
}
