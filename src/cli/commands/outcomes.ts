import { parse } from '../../client/message-request.ts';
import { listOutcomes, MOST_LISTED, settleOutcome, settleRequest } from '../../client/outcomes.ts';
import { parseJson, writeJson } from '../../data/json.ts';
import { administer } from '../remote/administer.ts';
import type { Defer } from '../process/lifetime.ts';

export interface ListOptions {
  conversation?: string;
  json?: boolean;
}

export interface SettleOptions {
  result?: string;
  note?: string;
}

export async function list(options: ListOptions, env: NodeJS.ProcessEnv, defer: Defer): Promise<void> {
  const { conversation: conversationId } = options;
  const outcomes = await administer(env, defer, {
    path: `outcomes?${new URLSearchParams(conversationId ? { conversationId } : {})}`,
    direct: (database) => listOutcomes(database, { conversationId }),
  });
  if (options.json) return console.log(writeJson(outcomes, 2));
  for (const { conversationId, writeKey, tool, safety, sentAt, args, error } of outcomes) {
    console.log(`${conversationId} ${writeKey}
  ${tool} (${safety}), first sent ${sentAt}
  ${writeJson(args)}
  ${error ? writeJson(error.message) : 'No answer was recorded.'}`);
  }
  if (outcomes.length === 0) console.log('No write has an unknown outcome.');
  if (outcomes.length === MOST_LISTED) console.log(`These are the oldest ${MOST_LISTED}. There may be more.`);
}

export async function settle(
  [conversationId, writeKey, outcome]: [string, string, string],
  options: SettleOptions,
  env: NodeJS.ProcessEnv,
  defer: Defer,
): Promise<void> {
  const result = options.result === undefined ? undefined : parseJson(options.result);
  if (options.result !== undefined && result === undefined) throw new Error('--result is not JSON.');
  const { note } = options;
  const body = parse(settleRequest, {
    conversationId,
    writeKey,
    outcome: outcome.toLowerCase(),
    result,
    note,
  });
  const { tool, turn } = await administer(env, defer, {
    path: 'outcomes/settle',
    body,
    direct: (database) => settleOutcome(database, body),
    change: { conversationId, detail: (receipt) => ({ writeKey, ...receipt }) },
  });
  console.log(`${tool} is settled as ${body.outcome}. The conversation goes on in turn ${turn}.`);
}
