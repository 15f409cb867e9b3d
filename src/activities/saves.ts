import { failedTurn } from '../engine/failed-turn.ts';
import type { ConversationState } from '../engine/state.ts';
import type { TurnResult } from '../engine/turn-contract.ts';
import { ring } from '../store/doorbell.ts';
import { isOutage } from '../store/outages.ts';
import { commitTurn, suspendTurn, type Progress } from '../store/save-turn.ts';
import type { EffectRef } from '../workflows/messages.ts';
import type { Services } from './services.ts';

/** Temporal allows a summary 400 bytes. */
const SUMMARY_CHARACTERS = 100;

export type Saved =
  | { kind: 'suspended'; effects: EffectRef[] }
  | { kind: 'committed'; result: TurnResult; waiting: number }
  | { kind: 'overtaken' };

export async function suspend({ database }: Services, progress: Progress, pending: string[]): Promise<Saved> {
  if (!(await suspendTurn(database, progress))) return { kind: 'overtaken' };
  ring(database, progress.conversationId, progress.turn.number - 1);
  const effects = pending.map((key) => {
    const { kind, name, retry } = progress.journal.entries[key]!.request;
    return {
      kind,
      key,
      retry,
      messageId: progress.turn.messageId,
      summary: name.slice(0, SUMMARY_CHARACTERS),
    };
  });
  return { kind: 'suspended', effects };
}

export async function commit({ database }: Services, progress: Progress, result: TurnResult): Promise<Saved> {
  const waiting = await commitTurn(database, progress, result);
  if (waiting === undefined) return { kind: 'overtaken' };
  ring(database, progress.conversationId, progress.turn.number);
  return { kind: 'committed', result, waiting };
}

/** After a write, the turn's own state and words are the true ones, so they are kept if they can be stored. */
export async function salvage(
  services: Services,
  start: Progress,
  before: ConversationState | null,
  finished?: TurnResult,
): Promise<Saved> {
  const message = "The turn could not be run or saved. The worker's log says why.";
  const failure = (state: ConversationState | null): TurnResult =>
    failedTurn(state, 'CONVERSATION_PERSIST_FAILED', message);
  const wrote = Object.values(start.journal.entries).some(({ request }) => 'writeKey' in request);
  if (finished && wrote) {
    const result = failure(finished.state);
    result.reply.payload = finished.reply.payload;
    try {
      return await commitFailure(services, start, result);
    } catch (error) {
      if (isOutage(error)) throw error;
    }
  }
  return await commitFailure(services, start, failure(before));
}

export function commitFailure(services: Services, start: Progress, result: TurnResult): Promise<Saved> {
  const { errorCode, message } = result.reply;
  const event = {
    stage: 'ENGINE_KNOWN_FAILURE',
    step: 'PersistConversationStep',
    payload: { errorCode, message },
  };
  return commit(services, { ...start, events: [event] }, result);
}
