import { describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { findingsIn } from '../../src/cli/commands/check.ts';
import { checkRows } from '../../src/config-repo/check/check-config.ts';
import { checkPacks } from '../../src/config-repo/check/check-packs.ts';
import { mermaidOf } from '../../src/config-repo/check/mermaid.ts';
import { loadPacks } from '../../src/config-repo/packs/load-packs.ts';
import { joinCode } from '../../src/connectors/tools/load-code.ts';
import { configOf, writePack } from '../support/in-memory.ts';

/** As a ConvEngine pack is written: a model leads the tools, and the last state has no mode. */
const BOOKING = `
connections: {api: {baseUrlEnv: API}}
ce_intent: [{intent_code: BOOK}]
ce_intent_classifier: [{intent_code: BOOK, rule_type: REGEX, pattern: '(?i)\\b(book|reserve)\\b'}]
ce_output_schema:
  - {intent_code: BOOK, state_code: GATHER, json_schema: {required: [guest, nights], properties: {guest: {}, nights: {}}}}
ce_prompt_template:
  - {intent_code: BOOK, state_code: GATHER, response_type: TEXT, user_prompt: 'Ask for {{missing_fields}}', interaction_mode: COLLECT}
  - {intent_code: BOOK, state_code: CHECKING, response_type: TEXT, interaction_mode: CONFIRM, interaction_contract: {allows: [affirm, edit]}}
ce_response:
  - {intent_code: BOOK, state_code: GATHER, response_type: DERIVED}
  - {intent_code: BOOK, state_code: CHECKING, exact_text: 'Book {{context.nights}} nights for {{guest}}?'}
  - {intent_code: BOOK, state_code: BOOKED, exact_text: '{{context.mcp.finalAnswer}}'}
ce_mcp_tool:
  - {tool_code: room.book, tool_group: HTTP_API, intent_code: BOOK, state_code: WORKING, connection: api, request: POST /rooms}
ce_rule:
  - {phase: POST_AGENT_INTENT, intent_code: BOOK, state_code: IDLE, rule_type: REGEX, match_pattern: .*, action: SET_STATE, action_value: GATHER}
  - {phase: POST_SCHEMA_EXTRACTION, intent_code: BOOK, state_code: GATHER, rule_type: JSON_PATH, match_pattern: "$[?(@.state == 'GATHER' && @.guest && @.nights)]", action: SET_STATE, action_value: CHECKING}
  - {phase: PRE_AGENT_MCP, intent_code: BOOK, state_code: CHECKING, rule_type: JSON_PATH, match_pattern: "$[?(@.inputParams.routing_decision == 'PROCEED_CONFIRMED')]", action: SET_STATE, action_value: WORKING}
  - {phase: POST_AGENT_MCP, intent_code: BOOK, state_code: WORKING, rule_type: JSON_PATH, match_pattern: "$[?(@.context.mcp.finalAnswer != null && @.context.mcp.finalAnswer != '')]", action: SET_STATE, action_value: BOOKED}
`;

const move = (state_code, match_pattern, action_value, more = {}) => ({
  intent_code: 'BOOK',
  state_code,
  rule_type: match_pattern.startsWith('$') ? 'JSON_PATH' : 'REGEX',
  match_pattern,
  action: 'SET_STATE',
  action_value,
  ...more,
});
const reply = (state_code) => ({ intent_code: 'BOOK', state_code, exact_text: 'Text.' });
const mode = (state_code, interaction_mode) => ({
  intent_code: 'BOOK',
  state_code,
  response_type: 'TEXT',
  interaction_mode,
});
const classifier = (intent_code, pattern, priority = 100) => ({
  intent_code,
  rule_type: 'REGEX',
  pattern,
  priority,
});

function packWith(change) {
  const pack = parse(BOOKING);
  change(pack);
  return writePack({ 'a.yaml': stringify(pack) });
}

const checked = (change, code = {}) => checkPacks([packWith(change)], async () => joinCode([code]));

function withHours(pack, row) {
  pack.ce_intent.push({ intent_code: 'HOURS' });
  pack.ce_intent_classifier.push(row);
  pack.ce_response.push({ ...reply('IDLE'), intent_code: 'HOURS' });
}

describe('the checker', () => {
  it('is quiet on the example packs', async () => {
    expect(await findingsIn(['seeds'])).toEqual([]);
  });

  it.each([
    ['states that a turn only passes through', () => {}],
    [
      'a yes that is matched as text',
      (p) => Object.assign(p.ce_rule[2], move('CHECKING', '^(yes|ok)$', 'WORKING')),
    ],
    [
      'a yes that is read from the dialogue act',
      (p) => (p.ce_rule[2].match_pattern = "$[?(@.inputParams.dialogue_act == 'AFFIRM')]"),
    ],
    [
      'a yes that reaches the move by a stored flag',
      (p) => {
        p.ce_rule.push({ ...p.ce_rule[2], action: 'SET_INPUT_PARAM', action_value: 'agreed', priority: 1 });
        p.ce_rule[2].match_pattern = '$[?(@.inputParams.agreed == true)]';
      },
    ],
    [
      'two rules that cover every value between them',
      (p) => {
        p.ce_rule[1].action_value = 'SORTING';
        p.ce_rule.push(
          move('SORTING', '$[?(@.nights > 9)]', 'REFUSED'),
          move('SORTING', '$[?(@.nights <= 9)]', 'CHECKING'),
        );
        p.ce_response.push(reply('REFUSED'));
      },
    ],
    [
      'states that lead to each other on different words',
      (p) => {
        p.ce_rule.push(move('BOOKED', 'more', 'EXTRAS'), move('EXTRAS', 'back', 'BOOKED'));
        p.ce_response.push(reply('EXTRAS'));
      },
    ],
    [
      'a way out of every state, and a route for failures',
      (p) => {
        p.ce_rule.push(
          move('ANY', 'agent', 'HANDED_OVER'),
          move('WORKING', '$[?(@.context.mcp.lifecycle.error == true)]', 'FAILED', {
            phase: 'POST_AGENT_MCP',
          }),
        );
        p.ce_response.push(reply('HANDED_OVER'), reply('FAILED'));
      },
    ],
    ['classifiers that priority tells apart', (p) => withHours(p, classifier('HOURS', 'book.*hours', 1))],
  ])('is quiet on %s', async (_, change) => {
    expect(await checked(change)).toEqual([]);
  });

  it.each([
    ['error MISSING_RESPONSE ce_rule 4', 'Add a ce_response row', (p) => p.ce_response.pop()],
    [
      'error MISSING_RESPONSE ce_rule 4',
      'Did you mean BOOKED?',
      (p) => (p.ce_rule[3].action_value = 'BOOKD'),
    ],
    [
      'warning MISSING_RESPONSE ce_rule 4',
      'fallback',
      (p) => (p.ce_response[2] = { ...reply('ANY'), intent_code: 'ANY' }),
    ],
    [
      'error MISSING_TEMPLATE ce_response 1',
      'Add a ce_prompt_template row',
      (p) => p.ce_prompt_template.shift(),
    ],
    ['warning UNREACHABLE_STATE ce_response 4', 'Add a rule', (p) => p.ce_response.push(reply('ISLAND'))],
    [
      'error MISTYPED_STATE ce_rule 3',
      'Did you mean CHECKING?',
      (p) => (p.ce_rule[2].state_code = 'CHEKING'),
    ],
    ['error UNKNOWN_INTENT ce_rule 3', 'Did you mean BOOK?', (p) => (p.ce_rule[2].intent_code = 'BOOOK')],
    ['error DEAD_END ce_rule 4', 'FINAL', (p) => p.ce_prompt_template.push(mode('BOOKED', 'PROCESSING'))],
    [
      'warning DEAD_END ce_rule 1',
      'schemaComplete == true',
      (p) => (p.ce_rule[1].match_pattern = '$[?(@.schemaComplete != true)]'),
    ],
    [
      'warning DEAD_RULE ce_rule 3',
      'Choose another phase',
      (p) => (p.ce_rule[2].phase = 'POST_TOOL_EXECUTION'),
    ],
    [
      'warning DEAD_RULE ce_rule 3',
      'cannot hold',
      (p) => (p.ce_rule[2].match_pattern = "$[?(@.routing_decision == 'GO')]"),
    ],
    [
      'error SHADOWED_RULE ce_rule 4',
      'rule 5',
      (p) => p.ce_rule.push({ ...p.ce_rule[3], action_value: 'GATHER' }),
    ],
    [
      'warning RULE_COLLISION ce_rule 5',
      'rule 6',
      (p) =>
        p.ce_rule.push(move('BOOKED', '$[?(@.nights > 3)]', 'A'), move('BOOKED', '$[?(@.nights < 5)]', 'B')),
    ],
    [
      'warning RULE_COLLISION ce_rule 5',
      'rule 6',
      (p) => p.ce_rule.push(move('BOOKED', 'late (bus|train)', 'A'), move('BOOKED', 'train', 'B')),
    ],
    [
      'error RULE_CYCLE ce_rule 6',
      'BOOK/BOOKED -> BOOK/AFTER -> BOOK/BOOKED',
      (p) => p.ce_rule.push(move('BOOKED', '.*', 'AFTER'), move('AFTER', '.*', 'BOOKED')),
    ],
    [
      'warning CLASSIFIER_OVERLAP ce_intent_classifier 1',
      '"reserve"',
      (p) => withHours(p, classifier('HOURS', 'hours|reserve')),
    ],
    [
      'warning CLASSIFIER_OVERLAP ce_intent_classifier 2',
      'comes first',
      (p) => withHours(p, classifier('HOURS', 'book\\s+hours?', 200)),
    ],
    [
      'error UNKNOWN_VARIABLE ce_response 2',
      'Did you mean guest?',
      (p) => (p.ce_response[1].exact_text = '{{gust}}?'),
    ],
    [
      'error UNKNOWN_VARIABLE ce_prompt_template 1',
      'Add it as a slot',
      (p) => (p.ce_prompt_template[0].user_prompt = '{{context.room}}'),
    ],
    ['warning UNKNOWN_VARIABLE ce_response 2', 'room', (p) => (p.ce_response[1].exact_text = '[[${room}]]?')],
    [
      'warning UNKNOWN_FACT ce_rule 3',
      'inputParams.dialogue_act',
      (p) => (p.ce_rule[2].match_pattern = "$[?(@.dialogue_act == 'AFFIRM')]"),
    ],
    [
      'error MISSING_CONNECTION ce_mcp_tool 1',
      'Did you mean api?',
      (p) => (p.ce_mcp_tool[0].connection = 'apl'),
    ],
    ['error MISSING_HANDLER ce_mcp_tool 1', 'extensions.ts', (p) => delete p.ce_mcp_tool[0].request],
    [
      'error MISSING_TASK ce_rule 5',
      'mail:send',
      (p) => p.ce_rule.push(move('BOOKED', '.*', 'mail:send', { action: 'SET_TASK' })),
    ],
    ['error BAD_CONTRACT ce_prompt_template 2', 'allows affirm', (p) => p.ce_rule.splice(2, 1)],
    [
      'warning BAD_CONTRACT ce_prompt_template 2',
      'allows retry',
      (p) => (p.ce_prompt_template[1].interaction_contract = { allows: ['affirm', 'retry'] }),
    ],
    [
      'error UNCONFIRMED_WRITE ce_mcp_tool 1',
      'BOOK/IDLE (ce_intent_classifier 1) -> GATHER (ce_rule 1) -> WORKING (ce_rule 2)',
      (p) => (p.ce_rule[1].action_value = 'WORKING'),
    ],
    [
      'error UNCONFIRMED_WRITE ce_mcp_tool 1',
      'CHECKING (ce_rule 2) -> WORKING',
      (p) => Object.assign(p.ce_rule[2], move('CHECKING', '.*', 'WORKING')),
    ],
    [
      'error UNCONFIRMED_WRITE ce_mcp_tool 1',
      'has not said yes',
      (p) => p.ce_rule.push(move('CHECKING', 'hurry', 'WORKING', { phase: 'POST_DIALOGUE_ACT' })),
    ],
    ['error WRITE_SCOPED_ANY ce_mcp_tool 1', 'every intent', (p) => (p.ce_mcp_tool[0].intent_code = 'ANY')],
    ['warning WRITE_SCOPED_ANY ce_mcp_tool 1', 'every state', (p) => (p.ce_mcp_tool[0].state_code = 'ANY')],
  ])('finds %s, and says "%s"', async (heading, words, change) => {
    const [severity, code, table, row] = heading.split(' ');
    expect(await checked(change)).toContainEqual({
      severity,
      code,
      table,
      row: Number(row),
      message: expect.stringContaining(words),
      place: expect.stringMatching(/a\.yaml:\d+$/),
    });
  });

  it('only warns of what a hook could mend, or code that it cannot see', async () => {
    const change = (p) => p.ce_response.pop();
    const { rows } = await loadPacks([packWith(change)]);
    for (const findings of [await checkRows(rows), await checked(change, { hooks: [{ name: 'any' }] })])
      expect(findings).toMatchObject([{ severity: 'warning', code: 'MISSING_RESPONSE' }]);
  });

  it.each([
    ['amount > 5', []],
    ['amount > 0', ['UNCONFIRMED_WRITE']],
  ])("holds a flow's write under %s against a confirmation under amount > 5", async (condition, codes) => {
    const steps = [
      { collect: 'amount', type: 'money', ask: 'How much?' },
      { confirm: 'Sure?', if: 'amount > 5' },
      { call: 'pay', http: 'api POST /pay', if: condition },
    ];
    const findings = await checked((p) => (p.flows = { PAY: { description: 'Pay', match: 'pay', steps } }));
    expect(findings.map(({ code }) => code)).toEqual(codes);
  });
});

it('comes to a question that is asked only if an earlier one was skipped', async () => {
  const floor = { collect: 'floor', type: 'integer', ask: 'Which floor?' };
  const steps = [{ ...floor, optional: true }, { confirm: 'Book?' }, floor, { say: 'Floor {{floor}}.' }];
  expect(await checked((p) => (p.flows = { JOB: { description: 'A job', match: 'job', steps } }))).toEqual(
    [],
  );
});

it('finds a dead end that only a setting makes', async () => {
  const findings = await checked((p) => {
    p.ce_rule[2].match_pattern = "$[?(@.inputParams.policy_decision == 'EXECUTE_PENDING_ACTION')]";
    p.ce_pending_action = [
      { intent_code: 'BOOK', state_code: 'CHECKING', action_key: 'a', bean_name: 'b', method_names: 'c' },
    ];
    p.ce_config = [
      {
        config_type: 'convengine',
        config_key: 'flow.interaction-policy.execute-pending-on-affirm',
        config_value: 'false',
      },
    ];
  });
  expect(findings).toContainEqual(
    expect.objectContaining({ code: 'BAD_CONTRACT', message: expect.stringContaining('dead end') }),
  );
});

it('finds a cycle of three rules whose states can each be reached by another way', async () => {
  const findings = await checked((p) => {
    p.ce_rule.push(...['B', 'C', 'A'].map((state) => move('BOOKED', `^to${state}$`, state)));
    p.ce_rule.push(move('A', 'round', 'B'), move('B', 'round', 'C'), move('C', 'round', 'A'));
    p.ce_response.push(...['A', 'B', 'C'].map(reply));
  });
  expect(findings).toMatchObject([{ code: 'RULE_CYCLE', severity: 'error' }]);
});

it('follows the same condition into both arms of a branch', async () => {
  const arm = (slot) => [{ if: 'size > 1', then: [{ collect: slot, ask: 'Which?' }] }];
  const steps = [
    { collect: 'size', type: 'integer', ask: 'How big?' },
    { if: 'size > 5', then: arm('van'), else: arm('car') },
    { say: 'Booked.' },
  ];
  expect(await checked((p) => (p.flows = { JOB: { description: 'A job', match: 'job', steps } }))).toEqual(
    [],
  );
});

describe('the graph', () => {
  it("has an intent's states and moves, with no markup from its rules", async () => {
    const config = await configOf(
      packWith((p) => p.ce_rule.push(move('BOOKED', '<b>"x"|y', 'GATHER'))),
      'seeds/faq',
    );
    const text = await mermaidOf(config, 'BOOK');
    expect(text).toMatch(/(s\d)\["IDLE"\][^]*(s\d)\["GATHER"\][^]*\1 -->\|"rule 1"\| \2/);
    expect(text).toContain('{{"CHECKING"}}');
    expect(text).toContain('["WORKING<br>room.book"]');
    expect(text).toContain('"rule 5: #60;b#62;#34;x#34;#124;y"');
    expect(text).not.toContain('FAQ');
  });

  it("follows a flow's plan", async () => {
    expect(await mermaidOf(await configOf('seeds/block-card'))).toMatch(
      /"yes, block"[^]*"no"[^]*"yes, replace"/,
    );
  });
});

it('loads a pack with a retired word list, and names its successor', async () => {
  const findings = await checkPacks(
    [writePack({ 'pack.yaml': 'turnkeep: {words: {extend: {deferral: [morgen]}}}' })],
    async () => joinCode([]),
  );
  expect(findings).toMatchObject([
    { severity: 'warning', code: 'RETIRED_WORD_LIST', message: expect.stringContaining('hesitation') },
  ]);
});
