/** Runs the same tests through a gateway, where the tools, the model and the clock are real. */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer, TurnReply } from '../../client/answers.ts';
import type { AuditEntry } from '../../client/trace.ts';
import { readJson, type JsonObject } from '../../data/json.ts';
import type { Reply } from '../../engine/index.ts';
import { compareTurn, type Seen } from './expectations.ts';
import type { Suite } from './read-tests.ts';
import { eachTest, failedInTurn, type TestResult, type Verdict } from './results.ts';
import type { Scripts, ConversationTest, Expectation, TestTurn } from './test-shape.ts';
import { EVENT_KEYS, assertionsOf } from './turn-kinds.ts';

/** A POST of `body` to a path of the gateway, or a GET without one. */
export type Gateway = <T>(path: string, body?: unknown) => Promise<T>;

/** A gateway does not show these. */
const UNSEEN: Expectation[] = ['calls', 'prompt'];
const PATIENCE_MS = 300_000;

export function runLive(suites: Suite[], gateway: Gateway): Promise<TestResult[]> {
  return eachTest(suites, (suite, index) => runTest(gateway, suite, index));
}

async function runTest(gateway: Gateway, suite: Suite, index: number): Promise<Verdict> {
  const test = suite.tests[index]!;
  const obstacle = obstacleTo(test, suite);
  if (obstacle) return { status: 'skipped', failures: [], notes: [obstacle] };
  const unseen = UNSEEN.filter((key) => test.turns.some((turn) => turn[key] !== undefined));
  const notes = [
    ...(scriptsAny(suite.tools) ? ["The real tools answered, not the file's scripts."] : []),
    ...(unseen.length > 0 ? [`Not checked, as a gateway does not show it: ${unseen.join(', ')}.`] : []),
  ];
  const conversationId = `test-${randomUUID()}`;
  for (const [number, turn] of test.turns.entries()) {
    const mismatches = compareTurn(turn, checkable(turn), await send(gateway, conversationId, turn));
    if (mismatches.length > 0) {
      const verdict = failedInTurn(suite, index, number, mismatches);
      return { ...verdict, notes: [...notes, `The conversation is ${conversationId}.`] };
    }
  }
  return { status: 'passed', failures: [], notes };
}

/**
 * The file's scripts stand for what the services really answer. A test's own set up a special case, without
 * which it could make a real write that it expects not to happen.
 */
function obstacleTo(test: ConversationTest, suite: Suite): string | undefined {
  const own = [test, ...test.turns];
  const failures = Object.values(suite.tools ?? {}).flat();
  if (own.some(({ tools }) => scriptsAny(tools)) || failures.some(({ status, fails }) => status ?? fails))
    return 'It needs scripted tool results, and a gateway calls the real tools.';
  if ([suite, ...own].some(({ model }) => model)) return 'It needs scripted model answers.';
  if ([suite, ...own].some(({ now }) => now) || test.turns.some(({ wait }) => wait))
    return "It sets the clock, and a gateway's cannot be moved.";
  if (test.turns.some((turn) => EVENT_KEYS.some((key) => turn[key])))
    return 'It needs a callback or an operator.';
  if (own.some(({ claims }) => claims)) return 'It needs a signed-in user.';
  if (test.turns.some(({ inReplyTo }) => inReplyTo === null))
    return 'It needs a message sent straight to Temporal.';
  if (test.turns.every((turn) => checkable(turn).length === 0))
    return 'It asserts nothing that a gateway shows.';
  return undefined;
}

function scriptsAny(scripts: Scripts = {}): boolean {
  return Object.values(scripts)
    .flat()
    .some(({ run }) => !run);
}

function checkable(turn: TestTurn): Expectation[] {
  return assertionsOf(turn).filter((key) => !UNSEEN.includes(key));
}

async function send(gateway: Gateway, conversationId: string, turn: TestTurn): Promise<Seen> {
  const { user: message, choiceId, reset, inputParams, inReplyTo, locale, timeZone } = turn;
  const content = { message, choiceId, reset, inputParams, inReplyTo, locale, timeZone };
  const answer = await replyTo(gateway, { conversationId, messageId: randomUUID(), ...content });
  const reply = { ...answer, context: readJson(answer.context) as JsonObject, slotNames: [] } as Reply;
  const needsTrail = !answer.success || (turn.audit ?? turn.notAudit ?? turn.progress);
  const events = needsTrail ? await trailOf(gateway, answer) : [];
  return { reply, events, calls: [], prompt: '' };
}

/** Sending the same message again is how to wait for its reply. */
async function replyTo(gateway: Gateway, request: object): Promise<TurnReply> {
  for (const began = Date.now(); Date.now() - began < PATIENCE_MS; await sleep(1000)) {
    const answer = await gateway<Answer>('/api/v1/conversation/message', request);
    if (!('pending' in answer)) return answer;
  }
  throw new Error('The gateway took a message, and gave no reply in five minutes. Is a worker running?');
}

async function trailOf(gateway: Gateway, { conversationId, turn }: TurnReply): Promise<Seen['events']> {
  const rows: AuditEntry[] = [];
  for (;;) {
    const query = `turn=${turn}&after=${rows.at(-1)?.auditId ?? 0}`;
    const page = await gateway<AuditEntry[]>(`/api/v1/conversation/audit/${conversationId}?${query}`);
    if (page.length === 0) break;
    rows.push(...page);
  }
  return rows.map(({ stage, payloadJson }) => ({ stage, payload: readJson(payloadJson) as JsonObject }));
}
