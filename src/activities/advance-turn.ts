import { raiseTimer } from '../store/turns/events.ts';
import { loadTurn } from '../store/turns/load-turn.ts';
import type { Advance, AdvanceInput, RejectedSignal } from '../workflows/messages.ts';
import { unpackedOutcome } from './carried.ts';
import { admitSignals, readSignal } from './direct-signals.ts';
import { observeTurn } from './observe.ts';
import { runOpenTurn } from './open-turn.ts';
import type { Services } from './services.ts';
import { standingAfter, storedStanding } from './standing.ts';

/**
 * Takes the conversation's oldest unanswered message as far as it can go without an effect. It may run twice,
 * even at the same time: the save that comes second changes nothing, and starts again from what is stored.
 */
export async function advanceTurn(services: Services, input: AdvanceInput): Promise<Advance> {
  const { database } = services;
  const searchable = services.searchable();
  const { conversationId } = input;
  const reports = input.reports.map((report) => ({ ...report, outcome: unpackedOutcome(report.outcome) }));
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
      return {
        done: true,
        wakeAt: loaded?.wakeAt ?? null,
        searchable,
        standing: storedStanding(loaded),
        rejected,
      };
    }

    const saved = await runOpenTurn(services, { ...loaded, open: loaded.open, startedAt, loadMs }, reports);
    if (saved.kind === 'suspended')
      return { effects: saved.effects, standing: storedStanding(loaded), rejected };
    if (saved.kind === 'committed') {
      observeTurn(services.log, { conversationId, open: loaded.open, startedAt }, saved.result.reply);
      const standing = standingAfter(loaded, loaded.open, saved.result);
      const { waiting, wakeAt, afterwards } = saved;
      return {
        done: waiting === 0,
        wakeAt,
        searchable,
        standing,
        rejected,
        ...(afterwards.length > 0 && { afterwards }),
      };
    }
  }
}
