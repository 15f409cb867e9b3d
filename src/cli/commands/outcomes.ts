import { parse } from '../../client/message-request.ts';
import {
  dismissRequest,
  dismissStrays,
  listOutcomes,
  listStrays,
  MOST_LISTED,
  settleOutcome,
  settleRequest,
  type StrayAttempt,
} from '../../client/outcomes.ts';
import { parseJson, writeJson } from '../../data/json.ts';
import { administer, administrator, type Operation } from '../remote/administer.ts';
import type { Defer } from '../process/lifetime.ts';

export interface ListOptions {
  conversation?: string;
  json?: boolean;
}

export interface SettleOptions {
  result?: string;
  note?: string;
}

const queryFor = (conversationId: string | undefined): URLSearchParams =>
  new URLSearchParams(conversationId ? { conversationId } : {});

function straysOf(conversationId: string | undefined): Operation<StrayAttempt[]> {
  return {
    path: `outcomes/strays?${queryFor(conversationId)}`,
    direct: (database) => listStrays(database, { conversationId }),
  };
}

export async function list(options: ListOptions, env: NodeJS.ProcessEnv, defer: Defer): Promise<void> {
  const { conversation: conversationId } = options;
  const run = await administrator(env, defer);
  const outcomes = await run({
    path: `outcomes?${queryFor(conversationId)}`,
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
  if ((await run(straysOf(conversationId))).length > 0)
    console.log('A write may have been made twice. Run "turnkeep outcomes strays".');
}

export async function strays(options: ListOptions, env: NodeJS.ProcessEnv, defer: Defer): Promise<void> {
  const found = await administer(env, defer, straysOf(options.conversation));
  if (options.json) return console.log(writeJson(found, 2));
  for (const { conversationId, writeKey, tool, args, result, error, recordedResult, reportedAt } of found) {
    console.log(`${conversationId} ${writeKey}
  ${tool} ${writeJson(args)}
  ${reportedAt}: an attempt that had been written off ${error ? 'was sent, and has no answer.' : `succeeded with ${writeJson(result)}`}
  The ledger has: ${writeJson(recordedResult)}`);
  }
  if (found.length === 0) console.log('No write has a stray attempt.');
}

export async function dismiss(
  [conversationId, writeKey]: [string, string],
  env: NodeJS.ProcessEnv,
  defer: Defer,
): Promise<void> {
  const body = parse(dismissRequest, { conversationId, writeKey });
  const { dismissed } = await administer(env, defer, {
    path: 'outcomes/dismiss',
    body,
    direct: (database) => dismissStrays(database, body),
    change: { conversationId, detail: () => ({ writeKey }) },
  });
  console.log(`Stray attempts dismissed: ${dismissed}.`);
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
