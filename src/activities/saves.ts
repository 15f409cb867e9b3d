import { failedTurn, lostTurn, type ConversationState, type TurnResult } from '../engine/index.ts';
import type { EffectRequest } from '../effects/effects.ts';
import { ring } from '../store/connection/doorbell.ts';
import { isOutage } from '../store/connection/outages.ts';
import { commitTurn, suspendTurn, type Committed, type Progress } from '../store/turns/save-turn.ts';
import type { EffectRef } from '../workflows/messages.ts';
import type { Services } from './services.ts';
import { cardNumbersIn, withoutCardNumbers } from '../data/card-numbers.ts';

/** Temporal allows a summary 400 bytes. */
const SUMMARY_CHARACTERS = 90;

export type Saved =
  | { kind: 'suspended'; effects: EffectRef[] }
  | ({ kind: 'committed'; result: TurnResult; afterwards: EffectRef[] } & Committed)
  | { kind: 'overtaken' };

export async function suspend({ database }: Services, progress: Progress, pending: string[]): Promise<Saved> {
  if (!(await suspendTurn(database, progress))) return { kind: 'overtaken' };
  void ring(database, progress.conversationId, progress.turn.number - 1);
  const effects = pending.map((key) => referTo(progress, key, progress.journal.entries[key]!.request));
  return { kind: 'suspended', effects };
}

export async function commit(services: Services, progress: Progress, result: TurnResult): Promise<Saved> {
  const { database, webhook } = services;
  const committed = await commitTurn(database, progress, result, webhook !== undefined);
  if (!committed) return { kind: 'overtaken' };
  // The user waits for the ring, and nobody for what Temporal does next, so the ring goes first.
  await ring(database, progress.conversationId, progress.turn.number);
  services.replied?.(progress.conversationId);
  const afterwards = (result.afterwards ?? []).map((request, index): EffectRef => ({
    ...referTo(progress, `${index}`, request),
    kind: 'afterwards',
  }));
  return { kind: 'committed', result, ...committed, afterwards };
}

function referTo({ turn }: Progress, key: string, { kind, name, retry }: EffectRequest): EffectRef {
  return { kind, key, retry, messageId: turn.messageId, summary: name.slice(0, SUMMARY_CHARACTERS) };
}

/** After a write, the turn's own state and words are the true ones, so they are kept if they can be stored. */
export async function salvage(
  services: Services,
  start: Progress,
  before: ConversationState | null,
  finished?: TurnResult,
): Promise<Saved> {
  const message = "The turn could not be run or saved. The worker's log says why.";
  const code = 'CONVERSATION_PERSIST_FAILED';
  const wrote = Object.values(start.journal.entries).some(({ request }) => 'writeKey' in request);
  if (finished && wrote) {
    const result = failedTurn(finished.state, code, message);
    result.reply.payload = finished.reply.payload;
    result.maskedText = finished.maskedText;
    try {
      return await commitFailure(services, start, result);
    } catch (error) {
      if (isOutage(error)) throw error;
    }
  }
  const turn = { state: before, number: start.turn.number };
  return await commitFailure(services, start, lostTurn(turn, start.journal.entries, code, message));
}

export function commitFailure(services: Services, start: Progress, result: TurnResult): Promise<Saved> {
  const { errorCode, message } = result.reply;
  const event = {
    stage: 'ENGINE_KNOWN_FAILURE',
    step: 'PersistConversationStep',
    payload: { errorCode, message },
  };
  const { text } = start.turn.content;
  if (cardNumbersIn(text).length > 0) result.maskedText ??= withoutCardNumbers(text);
  return commit(services, { ...start, events: [event] }, result);
}
