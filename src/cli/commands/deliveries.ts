import { writeJson } from '../../data/json.ts';
import {
  listFailing,
  MOST_LISTED,
  retryFailing,
  retryRequest,
  skipDelivery,
  skipRequest,
} from '../../channels/failing.ts';
import { parse } from '../../client/message-request.ts';
import { administer } from '../remote/administer.ts';
import type { Defer } from '../process/lifetime.ts';
import { operatorFrom } from '../remote/recorded.ts';

export interface DeliveryOptions {
  conversation?: string;
  json?: boolean;
  note?: string;
}

export async function list(options: DeliveryOptions, env: NodeJS.ProcessEnv, defer: Defer): Promise<void> {
  const { conversation: conversationId } = options;
  const failing = await administer(env, defer, {
    path: `deliveries?${new URLSearchParams(conversationId ? { conversationId } : {})}`,
    direct: (database) => listFailing(database, { conversationId }),
  });
  if (options.json) return console.log(writeJson(failing, 2));
  for (const { conversationId, turn, error, attempts, behind, answeredAt, nextAttemptAt } of failing) {
    console.log(`${conversationId} turn ${turn}
  ${error}. Attempts: ${attempts}. Replies behind it: ${behind}.
  Owed since ${answeredAt}; next attempt at ${nextAttemptAt}`);
  }
  if (failing.length === 0) console.log('No delivery is failing.');
  if (failing.length === MOST_LISTED) console.log(`These are the oldest ${MOST_LISTED}. There may be more.`);
}

export async function retry(options: DeliveryOptions, env: NodeJS.ProcessEnv, defer: Defer): Promise<void> {
  const body = parse(retryRequest, { conversationId: options.conversation });
  const { retried } = await administer(env, defer, {
    path: 'deliveries/retry',
    body,
    direct: (database) => retryFailing(database, body),
    change: { ...body, detail: (result) => result },
  });
  console.log(`Replies that will be sent again now: ${retried}.`);
}

export async function skip(
  [conversationId, turn]: [string, string],
  { note }: DeliveryOptions,
  env: NodeJS.ProcessEnv,
  defer: Defer,
): Promise<void> {
  const body = parse(skipRequest, { conversationId, turn: Number(turn), note });
  await administer(env, defer, {
    path: 'deliveries/skip',
    body,
    direct: (database) => skipDelivery(database, body, operatorFrom(env) ?? 'cli'),
    change: { conversationId, detail: () => ({ turn: body.turn }) },
  });
  console.log(`The reply of turn ${body.turn} is skipped. Later replies will now be sent.`);
}
