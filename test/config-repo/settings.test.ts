import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { SETTINGS } from '../../src/engine/contract/settings/settings.ts';
import { DEFAULT_WORDING } from '../../src/engine/contract/wording.ts';
import {
  action,
  AFFIRMED,
  at,
  atConfirm,
  audits,
  orders,
  QUESTION,
  reading,
  response,
  TO_CONFIRM,
  tool,
} from '../engine/orders.ts';
import { configOf } from '../support/in-memory.ts';

const FLOW = 'convengine.flow';
const POLICY = `${FLOW}.interaction-policy`;
const HTTP = 'convengine.mcp.http-api.defaults';

/** Sends the messages, and picks something out of the last reply. */
const after =
  (messages, pick, options = {}) =>
  async (settings) => {
    const chat = await orders({ ...options, settings: { ...options.settings, ...settings } });
    return pick(await chat.sayAll(...messages), chat);
  };
const text = (reply) => reply.text;
const intent = (reply) => reply.intent;
const modelCalls = (reply) => reply.modelCalls;
const writes = (_, chat) => chat.calls.length;
const act = (reply) => reply.audit('DIALOGUE_ACT_CLASSIFIED').dialogueAct;
const decision = (reply) => reply.audit('INTERACTION_POLICY_DECIDED').policyDecision;
const has = (stage) => (reply) => reply.stages.includes(stage);
const prompted = (words) => (_, chat) => chat.prompts.at(-1).text.includes(words);
const request = (key) => (_, chat) => ({ ...chat.calls[0], ...chat.calls[0].retry })[key];
const saying = (parts = {}) => ({ model: () => reading(parts) });
const scoring = (...scores) =>
  saying({
    intents: scores.map((confidence, index) => ({ intent: ['HOURS', 'REFUND'][index], confidence })),
  });
const YES = [...TO_CONFIRM, 'yes'];
const TIED = { actions: ['a', 'b', 'c'].map((key) => action(key)) };
const ASKS = { ...TIED, model: () => 'Which one?', settings: { 'DisambiguationStep.ENABLE_LLM': true } };
const SURE = {
  ce_prompt_template: [{ ...at('CONFIRM'), response_type: 'TEXT', interaction_mode: 'CONFIRM' }],
};

const lateYes = (options) => async (settings) => {
  let now = 0;
  const chat = await atConfirm({
    ...options,
    settings: { ...options.settings, ...settings },
    now: () => now,
  });
  now += 10 * 60_000;
  return (await chat.say('yes')).state;
};

describe('a setting', () => {
  // Each line: the setting, a value, what to look at, and what that is by default and with the value.
  it.each([
    [`${FLOW}.dialogue-act.resolute`, 'regex_only', after(['banana'], modelCalls, saying()), 1, 0],
    [`${FLOW}.dialogue-act.resolute`, 'LLM_ONLY', after(['hours'], modelCalls, saying()), 0, 1],
    [`${FLOW}.dialogue-act.llm-threshold`, 0.5, after(['banana'], modelCalls, saying()), 1, 0],
    [
      `${FLOW}.query-rewrite.enabled`,
      false,
      after(['hours', 'banana'], prompted('standaloneQuery'), saying()),
      true,
      false,
    ],
    [
      `${FLOW}.conversation-history.max-turns`,
      1,
      after(['hours, zebra', 'hours', 'banana'], prompted('zebra'), saying()),
      true,
      false,
    ],
    [`${POLICY}.execute-pending-on-affirm`, false, after(YES, writes), 1, 0],
    [
      `${POLICY}.reject-pending-on-negate`,
      false,
      after([...TO_CONFIRM, 'no'], has('PENDING_ACTION_REJECTED')),
      true,
      false,
    ],
    [
      `${POLICY}.fill-pending-slot-on-non-new-request`,
      false,
      after(TO_CONFIRM, decision),
      'FILL_PENDING_SLOT',
      'RECLASSIFY_INTENT',
    ],
    [
      `${POLICY}.require-resolved-intent-and-state`,
      false,
      after(['yes'], decision, {
        settings: { [`${POLICY}.matrix`]: { 'NONE:AFFIRM': 'FILL_PENDING_SLOT' } },
      }),
      'RECLASSIFY_INTENT',
      'FILL_PENDING_SLOT',
    ],
    [
      `${POLICY}.matrix`,
      { '[pending_slot:question]': 'FILL_PENDING_SLOT' },
      after(['refund', 'what are your hours?'], text),
      'We open at 9. Which order?',
      'Which order?',
    ],
    [
      `${FLOW}.action-lifecycle.enabled`,
      false,
      after(TO_CONFIRM, has('PENDING_ACTION_LIFECYCLE')),
      true,
      false,
    ],
    [
      `${FLOW}.action-lifecycle.ttl-turns`,
      1,
      after([...TO_CONFIRM, 'what are your hours?', 'yes'], writes),
      1,
      0,
    ],
    [`${FLOW}.action-lifecycle.ttl-minutes`, 5, lateYes({}), 'DONE', 'CONFIRM'],
    [
      'turnkeep.confirmation.ttl-minutes',
      5,
      lateYes({ actions: [], rows: SURE, finish: AFFIRMED }),
      'DONE',
      'CONFIRM',
    ],
    [
      `${FLOW}.disambiguation.enabled`,
      false,
      after(YES, text, TIED),
      'Which do you mean: a a, a b, or a c?',
      `Nothing has been done. ${QUESTION}`,
    ],
    [`${FLOW}.disambiguation.max-options`, 2, after(YES, (reply) => reply.choices.length, TIED), 3, 2],
    [
      'DisambiguationStep.QUESTION_TEMPLATE',
      'One of {{candidate_count}}?',
      after(YES, text, TIED),
      expect.stringContaining('Which'),
      'One of 3?',
    ],
    [
      'DisambiguationStep.ENABLE_LLM',
      true,
      after(YES, text, { ...ASKS, settings: {} }),
      expect.stringContaining('mean'),
      'Which one?',
    ],
    ['DisambiguationStep.LLM_SYSTEM_PROMPT', 'zebra', after(YES, prompted('zebra'), ASKS), false, true],
    ['DisambiguationStep.LLM_USER_PROMPT', 'zebra', after(YES, prompted('zebra'), ASKS), false, true],
    [`${HTTP}.read-timeout-ms`, 50, after(YES, request('timeoutMs')), 10_000, 50],
    [`${HTTP}.max-attempts`, 1, after(YES, request('maxAttempts')), 4, 1],
    [`${HTTP}.initial-backoff-ms`, 50, after(YES, request('initialBackoffMs')), 200, 50],
    [`${HTTP}.backoff-multiplier`, 1.5, after(YES, request('backoffMultiplier')), 2, 1.5],
    [`${HTTP}.max-backoff-ms`, 500, after(YES, request('maxBackoffMs')), 2000, 500],
    [
      `${HTTP}.retry-status-codes`,
      '503, 409',
      after([], (_, chat) => chat.conversation.config.toolByCode.get('t').target.retryStatuses, {
        rows: { ce_mcp_tool: [tool('t', 'X', { connection: 'c', request: 'GET /x' })] },
      }),
      [408, 429, 500, 502, 503, 504],
      [503, 409],
    ],
    ['convengine.audit.enabled', false, after(['hours'], has('USER_INPUT')), true, false],
    ['convengine.audit.level', 'ALL', after(['hours'], has('STEP_ENTER')), false, true],
    ['convengine.audit.level', 'NONE', after(['hours'], has('USER_INPUT')), true, false],
    [
      'convengine.audit.level',
      'ERROR_ONLY',
      after([...TO_CONFIRM, 'no'], (reply) => reply.stages[0]),
      'USER_INPUT',
      'PENDING_ACTION_REJECTED',
    ],
    [
      'convengine.audit.persist-meta',
      true,
      after(['hours'], (reply) => reply.audit('USER_INPUT')._meta?.stage),
      undefined,
      'USER_INPUT',
    ],
    ['convengine.audit.cache-inspector', 'on', after(['hours'], has('CACHE_INSPECTION')), false, true],
    [
      'convengine.audit.include-stages',
      ['assistant_*'],
      after(['hours'], (reply) => reply.stages[0]),
      'USER_INPUT',
      'ASSISTANT_OUTPUT',
    ],
    [
      'convengine.audit.exclude-stages',
      'USER_*',
      after(['hours'], (reply) => audits(reply, 'USER_INPUT').length),
      1,
      0,
    ],
    ...['AFFIRM', 'NEGATE', 'EDIT', 'RESET', 'GREETING'].map((name) => [
      `DialogueActStep.REGEX_${name}`,
      'zebra',
      after([...TO_CONFIRM, 'Zebra'], act),
      'NEW_REQUEST',
      name,
    ]),
    ...['DialogueActStep.', 'DialogueActStep.QUERY_REWRITE_', 'AgentIntentResolver.'].flatMap((start) =>
      ['SYSTEM_PROMPT', 'USER_PROMPT'].map((end) => [
        start + end,
        'zebra {{user_input}}',
        after(['hours', 'banana'], prompted('zebra banana'), saying()),
        false,
        true,
      ]),
    ),
    ['AgentIntentResolver.MIN_CONFIDENCE', 0.8, after(['banana'], intent, scoring(0.7)), 'HOURS', 'UNKNOWN'],
    [
      'AgentIntentResolver.COLLISION_GAP_THRESHOLD',
      0.2,
      after(['banana'], has('INTENT_AGENT_COLLISION'), scoring(0.7, 0.5)),
      false,
      true,
    ],
    [
      'IntentResolutionStep.STICKY_INTENT',
      false,
      after([...TO_CONFIRM, 'I want another refund'], (reply) => reply.state),
      'CONFIRM',
      'COLLECT',
    ],
    [
      'ResetResolvedIntentStep.RESET_INTENT_CODES',
      'x, hours',
      after(['hours'], has('CONVERSATION_RESET')),
      false,
      true,
    ],
    [
      'turnkeep.time-zone',
      'Asia/Tokyo',
      after(['refund'], text, {
        rows: { ce_response: [response('COLLECT', "{{'2027-01-01T00:00Z' | time}}")] },
      }),
      expect.stringMatching(/^12:00/),
      expect.stringMatching(/^9:00/),
    ],
    [
      'turnkeep.model.affirm-confidence',
      0.99,
      after([...TO_CONFIRM, 'zebra'], ({ intent }) => intent === 'UNKNOWN', saying({ acts: ['cancel'] })),
      true,
      false,
    ],
    [
      'turnkeep.model.timeout-ms',
      50,
      after(['banana'], (_, chat) => chat.prompts[0].timeoutMs, saying()),
      20_000,
      50,
    ],
    [
      'turnkeep.model.max-attempts',
      1,
      after(['banana'], (_, chat) => chat.prompts[0].retry.maxAttempts, saying()),
      3,
      1,
    ],
    [
      'turnkeep.wording.cancelled',
      'Annulé.',
      after(['refund', 'cancel'], text),
      "Okay, I won't go ahead.",
      'Annulé.',
    ],
    ['turnkeep.words.extend.yes', ['zebra'], after([...TO_CONFIRM, 'zebra'], writes), 0, 1],
    ['turnkeep.words.replace.yes', ['zebra'], after(YES, writes), 1, 0],
  ])('%s = %j has its effect', async (name, value, observe, without, withIt) => {
    expect([await observe({}), await observe({ [name]: value })]).toEqual([without, withIt]);
  });

  it('holds from the next flow run on once it is published, with no restart', async () => {
    const chat = await orders();
    await chat.say('hours');
    chat.conversation.config = { ...(await configOf('turnkeep: {wording: {help: Ask away.}}')), version: 2 };
    expect((await chat.say('banana')).text).toContain('Ask away.');
  });

  it.each([
    ['convengine.mcp.tool-max-loops', 2.5, 'a whole number'],
    [`${POLICY}.matrix`, { 'PENDING_ACTON:AFFIRM': 'RECLASSIFY_INTENT' }, 'PENDING_ACTION:AFFIRM'],
    [`${FLOW}.guardrail.enabled`, 'maybe', 'true or false'],
    [`${FLOW}.guardrail.sensitive-patterns`, ['('], 'regular expression'],
    ['DialogueActStep.REGEX_AFFIRM', '^\\\\s*yes$', 'needs no doubling'],
    ['turnkeep.time-zone', 'Mars/Base', 'Mars/Base'],
  ])('%s refuses %j, and says why', async (name, value, cause) => {
    await expect(orders({ settings: { [name]: value } })).rejects.toThrow(cause);
  });

  it('is in the reference, as is each wording', () => {
    const page = readFileSync('docs/reference/settings.md', 'utf8');
    const names = [
      ...Object.keys(SETTINGS).map((name) => name.split('.').at(-1)),
      ...Object.keys(DEFAULT_WORDING),
    ];
    expect(names.filter((name) => !page.includes(`${name}\``))).toEqual([]);
  });
});

describe("a setting of ConvEngine's that would do nothing", () => {
  it.each(
    Object.entries({
      DialogueActStep: 'SCHEMA_PROMPT QUERY_REWRITE_SCHEMA_PROMPT QUERY_REWRITE_SCHEMA_JSON',
      AgentIntentCollisionResolver: 'SYSTEM_PROMPT USER_PROMPT DERIVATION_HINT',
      'convengine.audit': 'rate-limit.enabled dispatch.async-enabled persistence.mode',
      'convengine.transport': 'sse.enabled stomp.enabled stomp.broker.mode',
      [HTTP]: 'connect-timeout-ms retry-on-io-exception',
      convengine: 'mcp.db.knowledge.enabled experimental.enabled tables.RULE',
    }).flatMap(([start, keys]) => keys.split(' ').map((key) => `${start}.${key}`)),
  )('%s is refused by name', async (name) => {
    await expect(orders({ settings: { [name]: 1 } })).rejects.toThrow(`${name} is not supported`);
  });
});
