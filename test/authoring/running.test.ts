import { describe, expect, it } from 'vitest';
import { formatJunit } from '../../src/authoring/pack-tests/report.ts';
import { writePack } from '../support/in-memory.ts';
import { runPack } from './run.ts';

const PACK = `
connections:
  api: { baseUrlEnv: UNSET_URL }
flows:
  ORDER:
    match: order
    steps:
      - { collect: count, type: integer, ask: How many? }
      - confirm: Order {{count}}?
      - { call: place, http: api POST /orders, args: { count: count } }
      - say: Order {{place.id}} is placed.
  VET:
    match: vet
    steps:
      - confirm: Start?
      - call: check
        http: api POST /checks
        args: { notify: callback_url }
        await: { seconds: 3600, waiting: Checking., late: Too late. }
      - say: It is {{check.verdict}}.
ce_intent: [{ intent_code: WIPE }]
ce_intent_classifier: [{ intent_code: WIPE, rule_type: EXACT, pattern: wipe }]
ce_pending_action: [{ intent_code: WIPE, state_code: IDLE, action_key: a, bean_name: wiper, method_names: all }]
ce_response: [{ intent_code: WIPE, state_code: IDLE, exact_text: Wipe? }]
ce_rule: [{ intent_code: WIPE, state_code: IDLE, rule_type: EXACT, match_pattern: break, action: SET_STATE, action_value: LOST }]
`;

async function run(turns, { head = '', pack = '', wiped = [] } = {}) {
  const tests = `tests:\n  - name: a <b> & "c"\n    turns:\n${turns.map((turn) => `      - ${turn}\n`).join('')}${head}`;
  const dir = writePack({ 'pack.yaml': PACK + pack, 'a.test.yaml': tests });
  return await runPack(dir, { tasks: { wiper: { run: () => void wiped.push('all') } } });
}

const ASKED = ['user: order', 'user: 3'];
const PLACED = { head: 'tools: { order.place: { result: { id: 7 } } }' };

describe('an expectation that does not hold', () => {
  it.each([
    ['reply: Order 8 is placed.', 'reply differs'],
    ['reply: { contains: [Order, lost] }', 'reply.contains does not hold for "lost"'],
    ['reply: { lacks: placed }', 'reply.lacks does not hold'],
    ['reply: { matches: ^placed }', 'reply.matches does not hold'],
    ['json: { id: 7 }', 'json differs'],
    ['intent: VET', 'intent differs'],
    ['state: ENDED', 'state differs'],
    ["slots: { count: '3' }", 'slots.count differs'],
    ['slots: { count: null }', 'slots.count differs'],
    ['slots: { size: 1 }', 'slots.size is missing'],
    ['context: { interaction_mode: CONFIRM }', 'context.interaction_mode differs'],
    ['expects: { kind: slots }', 'expects.kind is missing'],
    ['choices: [a]', 'choices differs'],
    ['progress: [Working]', 'progress differs'],
    ['calls: []', 'calls differs'],
    ['calls: [{ name: order.place, args: {} }]', 'calls.0.args.count is not expected'],
    ['calls: [{ name: order.place, body: { count: 4 } }]', 'calls.0.body.count differs'],
    ['calls: [{ name: order.place, http: PUT /orders }]', 'calls.0.http differs'],
    ['audit: [ENGINE_RETURN, USER_INPUT]', 'audit.1 has no USER_INPUT after'],
    ['audit: [{ stage: MCP_TOOL_CALL, payload: { tool_code: a } }]', 'audit.0.payload.tool_code differs'],
    ['notAudit: [MCP_TOOL_CALL]', 'notAudit.0 names MCP_TOOL_CALL'],
    ['modelCalls: 1', 'modelCalls differs'],
    ['prompt: { contains: a }', 'prompt.contains does not hold'],
    ['error: RULE_CYCLE', 'error differs'],
  ])('fails at its own line: %s', async (expectation, message) => {
    const { passed, text } = await run([...ASKED, `user: yes\n        ${expectation}`], PLACED);
    expect(passed).toBe(false);
    expect(text).toContain(`a.test.yaml:7  ${message}`);
  });

  it('points at the first letter that differs, and gives escaped JUnit', async () => {
    const { text, results } = await run(['{ user: order, reply: How much? }']);
    expect(text).toMatch(
      /At turn 1, "order":\n.*\n {9}expected: "How much\?"\n {9}actual: {3}"How many\?"\n {25}\^/,
    );
    const xml = formatJunit(results);
    expect(xml).toContain('tests="1" failures="1"');
    expect(xml).toMatch(
      /<testcase name="a &#60;b&#62; &#38; &#34;c&#34;".*<failure message=".*reply differs">/,
    );
  });

  it('includes a turn that fails unasked', async () => {
    const turns = (more) => ['user: wipe', `{ user: break, intent: WIPE${more} }`];
    expect((await run(turns(''))).text).toContain('The turn failed with RESPONSE_MAPPING_NOT_FOUND');
    expect((await run(turns(', error: RESPONSE_MAPPING_NOT_FOUND'))).passed).toBe(true);
  });
});

describe('scripts', () => {
  it('are needed for a tool, even where the reply is as expected', async () => {
    const { text } = await run([...ASKED, '{ user: yes, state: PROCESSING }']);
    expect(text).toContain('order.place was called with {"count":3}, and no answer is scripted');
    expect(text).toContain('tools: { order.place: { result: ... } }');
  });

  it("are needed for a pack's task, which runs only when the test says so", async () => {
    const [wiped, turns] = [[], ['user: wipe', '{ user: yes, calls: [wiper:all] }']];
    expect((await run(turns, { wiped })).text).toContain('or { run: true }');
    expect(wiped).toEqual([]);
    expect((await run(turns, { wiped, head: 'tools: { wiper: { run: true } }' })).passed).toBe(true);
    expect(wiped).toEqual(['all']);
  });

  it('cannot make an HTTP tool run', async () => {
    const { text } = await run([...ASKED, '{ user: yes, state: A }'], {
      head: 'tools: { order.place: { run: true } }',
    });
    expect(text).toContain('order.place has none');
  });

  it('are needed for a model, once the test has one', async () => {
    const { text } = await run(['{ user: something else entirely, intent: UNKNOWN }'], { head: 'model: {}' });
    expect(text).toContain('model: { understand: { result: ... } }');
  });

  it('fail when mistyped, or unused by their turn', async () => {
    const using = async (name) =>
      (await run([`{ user: order, calls: [], tools: { ${name}: { result: 1 } } }`])).text;
    expect(await using('order.plcae')).toContain('Did you mean order.place?');
    expect(await using('order.place')).toContain('used 0 of its 1');
  });

  it.each([
    ['status: 503', 'whether it went through'],
    ['fails: unknown', 'whether it went through'],
    ['status: 429', "couldn't finish"],
    ['fails: unsent', "couldn't finish"],
  ])('make a write fail with %s', async (answer, said) => {
    const last = `{ user: yes, tools: { order.place: { ${answer} } }, reply: { contains: "${said}" } }`;
    const { passed, text } = await run([...ASKED, last]);
    expect(passed, text).toBe(true);
  });
});

describe('events', () => {
  const WAITING = ['user: vet', '{ user: yes, tools: { vet.check: { result: {} } }, reply: Checking. }'];
  const CALLBACK = 'callback: { wait: check, result: { verdict: fine } }';

  it.each([
    ['a callback', [...WAITING, "{ wait: 59m, reply: '' }", `{ ${CALLBACK}, reply: It is fine. }`]],
    ['a deadline', [...WAITING, '{ wait: 1h, reply: Too late. }', `{ ${CALLBACK}, reply: '' }`]],
    [
      'a write settled as failed',
      [
        ...ASKED,
        '{ user: yes, tools: { order.place: { fails: unknown } } }',
        '{ user: try again, calls: [] }',
        '{ settle: { tool: order.place, outcome: failed }, reply: { contains: did not go through } }',
        '{ user: try again, reply: Order 7 is placed. }',
      ],
    ],
    ['a yes to an older turn', [...ASKED, '{ user: yes, inReplyTo: 1, calls: [], state: CONFIRMATION }']],
    ['a reset', [...ASKED, '{ reset: true, slots: { count: null } }']],
  ])('include %s', async (_what, turns) => {
    const { passed, text } = await run(turns, PLACED);
    expect(passed, text).toBe(true);
  });

  it.each([
    [CALLBACK, 'No step named check has waited'],
    ['settle: { tool: order.place, outcome: failed }', 'No write of order.place is unknown'],
    ['now: 2020-01-01T00:00:00Z', 'The clock cannot go back'],
  ])('fail where nothing waits for them: %s', async (event, message) => {
    expect((await run([`{ ${event}, calls: [] }`])).text).toContain(message);
  });
});

describe('coverage', () => {
  it('lists the rows that no test reached, also with the audit trail off', async () => {
    const turns = ['{ user: wipe, reply: Wipe?, notAudit: [RESOLVE_RESPONSE] }'];
    const { passed, missed } = await run(turns, { pack: 'convengine: { audit: { enabled: false } }' });
    const names = missed.map(({ name }) => name);
    expect(passed).toBe(true);
    expect(missed).toContainEqual({
      name: 'ce_rule 1 in WIPE/IDLE',
      place: expect.stringMatching(/pack.yaml:25$/),
    });
    expect(names).toContain('state WIPE/LOST');
    expect(names.filter((name) => /^(state|ce_response).*WIPE\/IDLE/.test(name))).toEqual([]);
  });
});
