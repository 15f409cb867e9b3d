/** The least that a durable turn can cost on Temporal: a signal, then one local activity. */
import {
  condition,
  defineSignal,
  proxyActivities,
  proxyLocalActivities,
  setHandler,
} from '@temporalio/workflow';

export interface FloorMessage {
  messageId: string;
  message: string;
  /** Has the four calls to the bank made, each by a regular activity, before the turn is saved. */
  loan?: { customerId: string };
}

const { save } = proxyLocalActivities({ startToCloseTimeout: '10s' });
const { report, submit } = proxyActivities({ startToCloseTimeout: '10s' });

export async function floor(): Promise<void> {
  const waiting: FloorMessage[] = [];
  setHandler(defineSignal<[FloorMessage]>('userTurn'), (message) => void waiting.push(message));
  for (;;) {
    await condition(() => waiting.length > 0);
    const { messageId, message, loan } = waiting.shift()!;
    if (loan) {
      for (const name of ['credit-rating', 'fraud', 'debt']) await report(loan.customerId, name);
      await submit(loan, messageId);
    }
    await save(messageId, message);
  }
}
