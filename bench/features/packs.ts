/** Generated packs. Each grows in one direction, and passes the checker at any size. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import { times } from './sizes.ts';

const TOPICS = 16;
export const connections = { api: { baseUrlEnv: 'LOAN_API_URL' } };

/** A form, a confirmation, a write, and a menu of side states: twenty rules and 21 states. */
function intentRows(number: number): Record<string, object[]> {
  const intent_code = `REQUEST_${number}`;
  const at = (state_code: string): object => ({ intent_code, state_code });
  const move = (phase: string, from: string, match_pattern: string, action_value: string): object => {
    const rule_type = match_pattern.startsWith('$') ? 'JSON_PATH' : 'REGEX';
    return { phase, ...at(from), rule_type, match_pattern, action: 'SET_STATE', action_value };
  };
  const topics = Array.from({ length: TOPICS }, (_, index) => `TOPIC_${index}`);
  const properties = { account: { type: 'string' }, amount: { type: 'number', maximum: 100 + number } };
  const endings = ['DONE', ...topics.slice(-4)].map((state) => [state, 'FINAL'] as const);
  const modes = { COLLECT: 'COLLECT', CONFIRM: 'CONFIRM', ...Object.fromEntries(endings) };
  return {
    ce_intent: [{ intent_code, description: `Request number ${number}` }],
    ce_intent_classifier: [
      { intent_code, rule_type: 'REGEX', pattern: `\\b(order|book)\\b.*\\bitem${number}x\\b` },
    ],
    ce_output_schema: [
      { ...at('COLLECT'), json_schema: { type: 'object', required: ['account', 'amount'], properties } },
    ],
    ce_prompt_template: Object.entries(modes).map(([state, mode]) => ({
      ...at(state),
      response_type: 'TEXT',
      interaction_mode: mode,
    })),
    ce_response: [
      { ...at('COLLECT'), exact_text: 'Please provide {{missing_fields | list}}.' },
      { ...at('CONFIRM'), exact_text: 'Send {{amount}} from {{account}}?' },
      { ...at('ANY'), exact_text: 'This is {{state}}.' },
    ],
    ce_mcp_tool: [
      {
        ...at('WORK'),
        tool_code: `send${number}`,
        tool_group: 'HTTP_API',
        connection: 'api',
        request: 'POST /requests',
      },
    ],
    ce_mcp_planner: [{ ...at('WORK'), plan: { steps: [{ tool: `send${number}` }], answer: 'Sent.' } }],
    ce_rule: [
      move('POST_AGENT_INTENT', 'IDLE', '.*', 'COLLECT'),
      move('POST_SCHEMA_EXTRACTION', 'COLLECT', '$[?(@.schemaComplete == true)]', 'CONFIRM'),
      move('PRE_AGENT_MCP', 'CONFIRM', "$[?(@.inputParams.routing_decision == 'PROCEED_CONFIRMED')]", 'WORK'),
      move('POST_AGENT_MCP', 'WORK', '$[?(@.context.mcp.finalAnswer != null)]', 'DONE'),
      ...topics.map((topic, index) =>
        move(
          'PRE_RESPONSE_RESOLUTION',
          index < 4 ? 'COLLECT' : topics[index - 4]!,
          `\\btopic${number}x${index}\\b`,
          topic,
        ),
      ),
    ],
  };
}

export function manyIntents(count: number): object {
  const parts = times(count, intentRows);
  const tables = Object.keys(parts[0]).map((table) => [table, parts.flatMap((rows) => rows[table])]);
  return { connections, ...Object.fromEntries(tables) };
}

/** One intent, whose first state has a rule for each way out. */
export function wideMenu(ways: number): object {
  const intent_code = 'MENU';
  const move = { intent_code, rule_type: 'REGEX', action: 'SET_STATE' };
  return {
    ce_intent: [{ intent_code, description: 'A menu' }],
    ce_intent_classifier: [{ intent_code, rule_type: 'REGEX', pattern: '\\bmenu\\b' }],
    ce_response: [{ intent_code, state_code: 'ANY', exact_text: 'This is {{state}}.' }],
    ce_prompt_template: times(ways, (way) => ({
      intent_code,
      state_code: `WAY_${way}`,
      response_type: 'TEXT',
      interaction_mode: 'FINAL',
    })),
    ce_rule: times(ways, (way) => ({
      ...move,
      phase: 'PRE_RESPONSE_RESOLUTION',
      state_code: 'IDLE',
      match_pattern: `^way${way}x$`,
      action_value: `WAY_${way}`,
    })),
  };
}

/** One answer to each question, in YAML whose rows take a column from an anchor. */
export function anchoredAnswers(count: number): string {
  const section = (table: string, row: (at: number) => string) =>
    [`${table}:`, ...times(count, (at) => `  - { intent_code: Q${at}, ${row(at)} }`)].join('\n');
  return [
    section('ce_intent', (at) => `description: Question ${at}`),
    section('ce_intent_classifier', (at) => `rule_type: REGEX, pattern: q${at}x`),
    section(
      'ce_response',
      (at) => `exact_text: Answer ${at}, <<: ${at ? '*all' : '&all { state_code: ANY }'}`,
    ),
  ].join('\n');
}

/** The same, as one INSERT for each row. */
export function insertedAnswers(count: number): string {
  const rows = (at: number) => `
    INSERT INTO ce_intent (intent_code, description) VALUES ('Q${at}', 'Question ${at}');
    INSERT INTO ce_intent_classifier (intent_code, rule_type, pattern) VALUES ('Q${at}', 'REGEX', 'q${at}x');
    INSERT INTO ce_response (intent_code, state_code, exact_text) VALUES ('Q${at}', 'ANY', 'Answer ${at}');`;
  return times(count, rows).join('');
}

/** Flows that ask some questions, every third of them under a condition, and then confirm and write. */
export function flows(count: number, questions: number): object {
  const flow = (number: number) => ({
    description: `Form number ${number}`,
    match: `\\bform${number}x\\b`,
    steps: [
      ...times(questions, (at) => ({
        collect: `answer${at}`,
        type: 'integer',
        ask: `What is answer ${at}?`,
        ...(at % 3 === 2 && { if: `answer${at - 2} > 5` }),
      })),
      { confirm: 'Send {{answer0}}?' },
      { call: 'sent', http: 'api POST /forms', args: { first: 'answer0' } },
      { say: 'Sent.' },
    ],
  });
  return { connections, flows: Object.fromEntries(times(count, (at) => [`FORM_${at}`, flow(at)])) };
}

/** Takes a card's number and an amount, and then any number of changes to them. */
export function payment(sensitive: boolean): object {
  const steps = [
    { collect: 'cardNumber', pattern: '^[0-9]{16}$', sensitive, ask: 'Which card?' },
    { collect: 'amount', type: 'integer', ask: 'How much?' },
    { confirm: 'Pay {{amount}} from {{cardNumber}}?' },
    { say: 'Noted.' },
  ];
  return { flows: { PAY: { description: 'Pay a bill', match: '\\bpay\\b', steps } } };
}

/** Writes a pack's files, and gives its folder. */
export function writePack(folder: string, name: string, files: Record<string, object | string>): string {
  for (const [file, content] of Object.entries(files)) {
    const path = join(folder, name, file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(
      path,
      typeof content === 'string' ? content : stringify(content, { aliasDuplicateObjects: false }),
    );
  }
  return join(folder, name);
}
