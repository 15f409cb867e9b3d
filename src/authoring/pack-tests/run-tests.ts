/** Runs conversation tests in memory, on the engine that a worker runs. */
import {
  attentionOf,
  InMemoryConversation,
  isAudited,
  type Config,
  type ConversationEvent,
  type Reply,
  type TurnLog,
} from '../../engine/index.ts';
import { messageOf } from '../../data/errors.ts';
import type { Code } from '../../connectors/tools/load-code.ts';
import { Coverage } from './coverage.ts';
import { compareTurn, type Mismatch } from './expectations.ts';
import type { Suite } from './read-tests.ts';
import { eachTest, failedAt, failedInTurn, type TestResult, type Verdict } from './results.ts';
import { ScriptedCalls, strayScripts } from './scripted-calls.ts';
import type { TestTurn } from './test-shape.ts';
import { assertionsOf, isMessage } from './turn-kinds.ts';

export interface TestOptions {
  config: Config;
  /** From `joinCode`. */
  code: Code;
  /** From `loadTests`. They are not changed, so one reading serves any number of runs. */
  files: Suite[];
  /** Stops at the first test that fails. */
  bail?: boolean;
}

export interface TestRun {
  /** There was a test, and none failed. */
  passed: boolean;
  results: TestResult[];
  coverage: Coverage;
}

type Answered = Reply & { log: TurnLog };

/** A Monday. */
const DEFAULT_NOW = '2030-01-07T09:00:00Z';
const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export async function runTests(options: TestOptions): Promise<TestRun> {
  const coverage = new Coverage(options.config);
  const run = (suite: Suite, index: number): Promise<Verdict> => runTest(options, coverage, suite, index);
  const results = await eachTest(options.files, run, options.bail);
  return {
    passed: results.length > 0 && results.every(({ status }) => status === 'passed'),
    results,
    coverage,
  };
}

async function runTest(
  { config, code }: TestOptions,
  coverage: Coverage,
  suite: Suite,
  index: number,
): Promise<Verdict> {
  const test = suite.tests[index]!;
  const sources = [
    { path: [], source: suite },
    { path: ['tests', index], source: test },
    ...test.turns.map((source, turn) => ({ path: ['tests', index, 'turns', turn], source })),
  ];
  for (const { path, source } of sources) {
    const stray = strayScripts(source, config, code);
    if (stray.length > 0) return failedAt(suite, path, stray);
  }

  const scripts = new ScriptedCalls(config, code, [test, suite]);
  const clock = { now: Date.parse(test.now ?? suite.now ?? DEFAULT_NOW) };
  const conversation = new InMemoryConversation({
    config: fullyAudited(config),
    extensions: code.extensions,
    hasModel: sources.some(({ source }) => source.model !== undefined),
    conversationId: 'test',
    nonce: 'test',
    now: () => clock.now,
    perform: (request) => scripts.perform(request),
  });

  let last: Reply | undefined;
  const check = async (turn: TestTurn): Promise<Mismatch[]> => {
    scripts.beginTurn(turn);
    const replies = [
      ...(await moveClock(conversation, clock, turn)),
      ...(await act(conversation, { claims: test.claims, ...turn })),
    ];
    replies.forEach((reply) => coverage.add(reply));
    if (scripts.unanswered.length > 0) return scripts.unanswered;
    last = replies.find(({ success }) => !success) ?? replies.at(-1) ?? silence(last);
    const events = replies
      .flatMap(({ log }) => log.events)
      .filter(({ stage }) => stage.startsWith('VERBOSE') || isAudited(config.settings, stage));
    const seen = { reply: last, events, calls: scripts.calls, prompt: scripts.prompts.join('\n') };
    return [...compareTurn(turn, assertionsOf(turn), seen), ...scripts.unused];
  };
  for (const [number, turn] of test.turns.entries()) {
    const mismatches = await check(turn).catch((error: unknown) => [{ path: [], message: messageOf(error) }]);
    if (mismatches.length > 0) return failedInTurn(suite, index, number, mismatches);
  }
  return { status: 'passed', failures: [], notes: [] };
}

/** Each deadline on the way fires at its own time. */
async function moveClock(
  conversation: InMemoryConversation,
  clock: { now: number },
  { now, wait = '' }: TestTurn,
): Promise<Answered[]> {
  let until = now ? Date.parse(now) : clock.now;
  for (const [, count, unit] of wait.matchAll(/(\d+) ?(ms|s|m|h|d)/g)) until += Number(count) * UNITS[unit!]!;
  if (until < clock.now)
    throw new Error(`The clock cannot go back from ${new Date(clock.now).toISOString()}.`);
  const replies: Answered[] = [];
  // A timer's turn that fails leaves its deadline standing.
  while (conversation.wakeAt !== null && conversation.wakeAt <= until && replies.at(-1)?.success !== false) {
    clock.now = Math.max(clock.now, conversation.wakeAt);
    replies.push(await conversation.send('', { event: { kind: 'timer' } }));
  }
  clock.now = until;
  return replies;
}

async function act(conversation: InMemoryConversation, turn: TestTurn): Promise<Answered[]> {
  const { user = '', choiceId, reset, inputParams, inReplyTo, locale, timeZone, callback, settle } = turn;
  if (callback) return [await conversation.callback(callback.wait, structuredClone(callback.result) ?? {})];
  if (settle) {
    const tool = conversation.config.toolByCode.get(settle.tool.toLowerCase())?.code ?? settle.tool;
    const error = { code: 'SETTLED_AS_FAILED', message: 'The call had no effect.', final: false };
    const result = structuredClone(settle.result) ?? {};
    return [
      await conversation.settle(
        tool,
        settle.outcome === 'failed' ? { kind: 'failed', error } : { kind: 'succeeded', result },
      ),
    ];
  }
  const event = operatorEvent(conversation, turn);
  if (event) return [await conversation.send('', { event })];
  if (!isMessage(turn)) return [];
  const seenTurn = inReplyTo === undefined ? conversation.turn : inReplyTo;
  const extras = { choiceId, reset, inputParams: structuredClone(inputParams), seenTurn, locale, timeZone };
  const caller = turn.claims && { id: turn.claims.sub, claims: structuredClone(turn.claims) };
  return [await conversation.send(user, { ...extras, caller })];
}

function operatorEvent({ state }: InMemoryConversation, turn: TestTurn): ConversationEvent | undefined {
  const { approve, refuse, operator, handBack = false } = turn;
  if (operator || handBack) return { kind: 'operator', text: operator ?? '', handBack, by: 'test' };
  const wanted = approve ?? refuse?.action;
  if (wanted === undefined) return undefined;
  const waiting = (state ? attentionOf(state) : []).filter((item) => item.kind === 'approval');
  const found = waiting.find(
    ({ id, action }) => id === wanted || action.toLowerCase() === wanted.toLowerCase(),
  );
  if (!found) {
    const actions = waiting.map(({ action }) => action).join(', ') || 'none';
    throw new Error(`${wanted} does not wait for an approval. Those that do: ${actions}.`);
  }
  return { kind: 'approval', approval: found.id, granted: !refuse, reason: refuse?.reason, by: 'test' };
}

/** What a turn shows when the clock moved and nothing fell due. */
function silence(last: Reply | undefined): Reply {
  const nothing = { success: true, errorCode: null, message: null, recoverable: false, modelCalls: 0 };
  return {
    intent: 'UNKNOWN',
    state: 'UNKNOWN',
    context: {},
    slotNames: [],
    ...last,
    ...nothing,
    payload: { type: 'TEXT', value: '' },
  };
}

/** Coverage is read from the audit events, so it needs those that the pack's settings leave out. */
function fullyAudited(config: Config): Config {
  const settings: Config['settings'] = {
    ...config.settings,
    'convengine.audit.enabled': true,
    'convengine.audit.level': config.settings['convengine.audit.level'] === 'ALL' ? 'ALL' : 'STANDARD',
    'convengine.audit.include-stages': [],
    'convengine.audit.exclude-stages': [],
  };
  return { ...config, settings };
}
