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
  /** Paths at the bank, each called by a regular activity before the turn is saved. */
  calls?: string[];
}

const { save } = proxyLocalActivities({ startToCloseTimeout: '10s' });
const { call } = proxyActivities({ startToCloseTimeout: '10s' });

export async function floor(): Promise<void> {
  const waiting: FloorMessage[] = [];
  setHandler(defineSignal<[FloorMessage]>('userTurn'), (message) => void waiting.push(message));
  for (;;) {
    await condition(() => waiting.length > 0);
    const { messageId, message, calls = [] } = waiting.shift()!;
    for (const path of calls) await call(path, messageId);
    await save(messageId, message);
  }
}
