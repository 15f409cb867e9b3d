import type { Reply } from '../engine/turn-contract.ts';
import { raiseTimer } from '../store/events.ts';
import { loadTurn, type Loaded } from '../store/load-turn.ts';
import { isSilent } from '../store/save-turn.ts';
import type { Advance, AdvanceInput, RejectedSignal } from '../workflows/messages.ts';
import { admitSignals, readSignal } from './direct-signals.ts';
import { observeTurn } from './observe.ts';
import { runOpenTurn } from './open-turn.ts';
import type { Services } from './services.ts';

/** The last reply goes into history for the `status` query, so a very long one is cut. */
const REPLY_CHARACTERS = 4000;

/**
 * Takes the conversation's oldest unanswered message as far as it can go without an effect. It may run twice,
 * even at the same time: the save that comes second changes nothing, and starts again from what is stored.
 */
export async function advanceTurn(services: Services, input: AdvanceInput): Promise<Advance> {
  const { database } = services;
  const { conversationId, reports } = input;
  let signals = input.signals.map(readSignal);
  let rejected: RejectedSignal[] = [];
  for (;;) {
    const startedAt = Date.now();
    const began = performance.now();
    const announced = signals.flatMap(({ announces, messageId }) =>
      announces && messageId ? [messageId] : [],
    );
    const loaded = await loadTurn(database, conversationId, announced);
    const loadMs = performance.now() - began;

    const direct = signals.filter(
      (signal) => !(signal.announces && loaded?.known.includes(signal.messageId!)),
    );
    signals = [];
    if (direct.length > 0) {
      rejected = await admitSignals(database, conversationId, direct);
      continue;
    }
    if (loaded?.wakeDue) {
      await raiseTimer(database, conversationId, loaded.wakeAt!);
      continue;
    }
    if (!loaded?.open) {
      return { done: true, wakeAt: loaded?.wakeAt ?? null, standing: storedStanding(loaded), rejected };
    }

    const saved = await runOpenTurn(services, { ...loaded, open: loaded.open, startedAt, loadMs }, reports);
    if (saved.kind === 'suspended')
      return { effects: saved.effects, standing: storedStanding(loaded), rejected };
    if (saved.kind === 'committed') {
      const { reply } = saved.result;
      const { intent, state } = reply;
      observeTurn(services.log, { conversationId, open: loaded.open, startedAt }, reply);
      const lastReply = isSilent(loaded.open, reply) ? storedStanding(loaded).lastReply : shown(reply);
      const standing = { intent, state, turn: loaded.open.number, lastReply };
      const { waiting, wakeAt, afterwards } = saved;
      return {
        done: waiting === 0,
        wakeAt,
        standing,
        rejected,
        ...(afterwards.length > 0 && { afterwards }),
      };
    }
  }
}

function storedStanding(loaded: Loaded | undefined): Advance['standing'] {
  if (!loaded) return { intent: 'UNKNOWN', state: 'UNKNOWN', turn: 0, lastReply: null };
  const { intent, stateCode, turn, lastReply } = loaded;
  return { intent, state: stateCode, turn, lastReply: lastReply && shown(lastReply) };
}

function shown(reply: Reply): string {
  return reply.payload.value.slice(0, REPLY_CHARACTERS);
}
