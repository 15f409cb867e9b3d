import { describe, expect, it } from 'vitest';
import { failing, inTurn } from '../support/in-memory.ts';
import {
  AFFIRMED,
  always,
  at,
  atConfirm,
  mode,
  onText,
  orders,
  progress,
  QUESTION,
  response,
  rule,
  TO_CONFIRM,
  tool,
  when,
} from './orders.ts';

const HOURS = at('IDLE', 'HOURS');
const hoursRule = (...parts) => ({ ...rule('IDLE', ...parts), ...HOURS });
const lookup = (more = {}) => tool('hours.find', 'IDLE', { ...HOURS, safety: 'read', ...more });
const requests = (phase, tool_code = 'hours.find') =>
  hoursRule(always, 'SET_INPUT_PARAM', { tool_request: { tool_code, args: { day: 1 } } }, { phase });
const shows = (exact_text) => [{ ...HOURS, exact_text }];

describe('a direct tool call', () => {
  const direct = ({
    phase = 'POST_AGENT_INTENT',
    row = lookup(),
    rules = [],
    result = { at: 9 },
    ...options
  }: any = {}) =>
    orders({
      tools: { 'hours.find': result },
      rows: {
        ce_mcp_tool: [row],
        ce_rule: [requests(phase), ...rules],
        ce_response: [
          ...shows('At #{tool_result.result.at}.'),
          { ...at('SORRY', 'HOURS'), exact_text: '{{tool_status}}' },
        ],
      },
      ...options,
    });

  it.each(['POST_AGENT_INTENT', 'PRE_AGENT_MCP', 'PRE_RESPONSE_RESOLUTION'])(
    'asked for in %s runs once, and leaves nothing for later turns',
    async (phase) => {
      const chat = await direct({ phase });
      expect(await chat.say('hours')).toMatchObject({
        text: 'At 9.',
        context: { mcp: { toolExecution: { status: 'SUCCESS' } } },
      });
      expect((await chat.say('thanks')).context).not.toHaveProperty('mcp');
      expect(chat.calls).toMatchObject([{ args: { day: 1 } }]);
    },
  );

  it('gives its result to the rules of its phase', async () => {
    const rules = [
      hoursRule(when('@.inputParams.tool_result.result.at == 9'), 'SET_STATE', 'SORRY', {
        phase: 'TOOL_POST_EXECUTION',
      }),
    ];
    expect((await (await direct({ rules })).say('hours')).text).toBe('SUCCESS');
  });

  it.each([
    ['fails', { result: failing() }, 'ERROR'],
    ['is out of scope', { row: lookup(at('ANY')) }, 'SKIPPED_SCOPE_MISMATCH'],
    ['is disabled', { row: lookup({ enabled: false }) }, 'SKIPPED_SCOPE_MISMATCH'],
  ])('that %s can be routed in its own phase', async (_, options, text) => {
    const rules = [
      hoursRule(when('@.context.mcp.toolExecution.error == true'), 'SET_STATE', 'SORRY', {
        phase: 'POST_TOOL_EXECUTION',
      }),
    ];
    expect((await (await direct({ ...options, rules })).say('hours')).text).toBe(text);
  });

  it.each(['POST_AGENT_INTENT', 'PRE_RESPONSE_RESOLUTION'])(
    'of %s that fails is offered again, and retried once',
    async (phase) => {
      const chat = await direct({ phase, result: inTurn(failing(), { at: 9 }) });
      expect((await chat.say('hours')).text).toContain('try again');
      expect((await chat.say('try again')).text).toBe('At 9.');
      expect(chat.calls).toHaveLength(2);
    },
  );

  it('cannot be asked for by the caller', async () => {
    const chat = await orders({ rows: { ce_mcp_tool: [lookup(at('COLLECT'))] } });
    for (const tool_request of [{ tool_code: 'hours.find' }, { tool_group: 'WORKFLOW' }])
      await chat.say('refund', { inputParams: { tool_request } });
    expect(chat.calls).toEqual([]);
  });

  it('cannot write without a confirmation', async () => {
    const chat = await direct({ row: lookup({ safety: 'once' }) });
    expect((await chat.say('hours')).errorCode).toBe('UNCONFIRMED_WRITE');
    expect(chat.calls).toEqual([]);
  });

  it('is not made where tool orchestration is off', async () => {
    const chat = await direct({ settings: { 'convengine.flow.tool-orchestration.enabled': false } });
    await chat.say('hours');
    expect(chat.calls).toEqual([]);
  });

  it('can feed a confirmation that has to be asked again', async () => {
    const chat = await atConfirm({
      tools: { quote: { fee: 3 } },
      rows: {
        ce_mcp_tool: [tool('quote', 'COLLECT', { safety: 'read' })],
        ce_rule: [
          rule('COLLECT', when('@.schemaComplete == true'), 'SET_INPUT_PARAM', 'tool_request:quote', {
            phase: 'POST_SCHEMA_EXTRACTION',
          }),
        ],
        ce_response: [response('CONFIRM', 'The fee is {{tool_result.result.fee}}. Go on?')],
      },
    });
    expect((await chat.say('yes', { seenTurn: 1 })).text).toContain('The fee is 3. Go on?');
    expect((await chat.say('yes')).text).toBe('Refunded.');
  });
});

describe("a rule's task", () => {
  it.each(['POST_AGENT_INTENT', 'PRE_RESPONSE_RESOLUTION'])(
    'of %s is retried from the method that failed, in a flow with no slots',
    async (phase) => {
      const chat = await orders({
        shop: { needsConfirmation: false, run: inTurn({}, failing(), {}) },
        rows: { ce_rule: [hoursRule(onText('hours'), 'SET_TASK', 'shop:a,b', { phase })] },
      });
      expect((await chat.sayAll('hours', 'try again')).text).toBe('We open at 9.');
      expect(chat.called()).toEqual(['shop:a', 'shop:b', 'shop:b']);
    },
  );

  it('that a yes set off is retried, and reported as done', async () => {
    const chat = await atConfirm({
      actions: [],
      finish: AFFIRMED,
      shop: { run: inTurn(failing(), {}) },
      rows: {
        ce_prompt_template: [mode('CONFIRM', 'CONFIRM')],
        ce_rule: [rule('CONFIRM', AFFIRMED, 'SET_TASK', 'shop:pay')],
      },
    });
    expect((await chat.sayAll('yes', 'try again')).text).toBe('Refunded.');
    expect(chat.called()).toEqual(['shop:pay', 'shop:pay']);
  });
});

describe('a chain of tools', () => {
  const CODES = ['a', 'b', 'c', 'd', 'e', 'f'];
  const planned = (count, options = {}, rows = {}) =>
    orders({
      tools: Object.fromEntries(CODES.map((code) => [code, {}])),
      ...options,
      rows: {
        ce_mcp_tool: CODES.map((code) => lookup({ tool_code: code })),
        ce_response: shows('#{mcp.finalAnswer}'),
        ...rows,
      },
      model: inTurn(...CODES.slice(0, count).map((tool_code) => ({ action: 'CALL_TOOL', tool_code })), {
        action: 'ANSWER',
        answer: 'At 9.',
      }),
    });
  const next = (allowed, more = {}) => ({
    'convengine.mcp.guardrail.enabled': true,
    'convengine.mcp.guardrail.allowed-next-by-current-tool': allowed,
    ...more,
  });

  it('runs after a greeting, can be six long, and leaves no answer for the next turn', async () => {
    const chat = await planned(6);
    expect((await chat.say('Hi, what are your hours?')).text).toBe('At 9.');
    expect((await chat.say('hello')).context).not.toHaveProperty('mcp');
  });

  it.each([
    [{ 'convengine.mcp.tool-max-loops': 1 }, 'LOOP_LIMIT'],
    [{ 'McpToolStep.MCP_TOOL_MAX_LOOPS': 1 }, 'LOOP_LIMIT'],
    [
      next({ __START__: ['a'], a: [] }, { 'convengine.mcp.guardrail.fail-closed': false }),
      'GUARDRAIL_BLOCKED_NEXT_TOOL',
    ],
    [next({ __START__: ['A'] }), 'GUARDRAIL_BLOCKED_NEXT_TOOL'],
  ])('is stopped by %j, which is an error', async (settings, status) => {
    const chat = await planned(2, { settings });
    const reply = await chat.say('hours');
    expect(reply.context.mcp.lifecycle).toMatchObject({ status, error: true });
    expect(reply.audit('MCP_CHAIN_ERROR')).toMatchObject({ status });
    expect(chat.called()).toEqual(['a']);
  });

  it.each([
    next({ __START__: ['a'] }, { 'convengine.mcp.guardrail.fail-closed': false }),
    next({ a: [] }, { 'convengine.mcp.guardrail.enabled': false }),
  ])('is let through by %j', async (settings) => {
    expect((await (await planned(2, { settings })).say('hours')).text).toBe('At 9.');
  });

  it('is planned once, though a late rule sends the turn back', async () => {
    const ce_mcp_tool = [lookup({ tool_code: 'a' }), lookup({ tool_code: 'b' })];
    const chat = await planned(1, {}, { ce_mcp_tool, ce_rule: [requests('PRE_RESPONSE_RESOLUTION', 'b')] });
    expect((await chat.say('hours')).modelCalls).toBe(2);
    expect(chat.called()).toEqual(['a', 'b']);
  });

  const SCOPES = [HOURS, at('ANY', 'HOURS'), at('IDLE', 'ANY'), at('ANY', 'ANY')];
  it.each([0, 1, 2, 3, 4])(
    'takes the most specific planner row, and then the settings: choice %i',
    async (from) => {
      const ce_mcp_planner = SCOPES.map((scope, index) => ({
        ...scope,
        system_prompt: `S${index}`,
        user_prompt: `U${index}`,
      })).slice(from);
      const settings = {
        'McpPlanner.DB_SYSTEM_PROMPT': 'S4',
        'McpPlanner.SYSTEM_PROMPT': 'older',
        'McpPlanner.USER_PROMPT': 'U4',
      };
      const chat = await planned(0, { settings }, { ce_mcp_planner });
      await chat.say('hours');
      expect(chat.prompts[0].text).toBe(`S${from}\nU${from}`);
    },
  );

  it('is offered only the tools in scope', async () => {
    const ce_mcp_tool = [
      lookup({ tool_code: 'a' }),
      lookup({ tool_code: 'b', ...at('ANY', 'ANY') }),
      lookup({ tool_code: 'c', ...at('ANY') }),
      lookup({ tool_code: 'd', ...at('UNKNOWN', 'UNKNOWN') }),
    ];
    const chat = await planned(0, {}, { ce_mcp_tool });
    await chat.say('hours');
    expect(chat.prompts[0].schema.properties.tool_code.enum).toEqual(['a', 'b', null]);
  });
});

describe('container data', () => {
  const container = (scope, more = {}) => ({
    ...scope,
    input_param_name: 'orderNumber',
    provider: 'order',
    ...more,
  });
  const code = { containers: { order: ({ args }) => ({ id: args.orderNumber }), down: failing() } };

  it('is looked up by the slot, whatever the caller sends, and each time that its state answers', async () => {
    const chat = await orders({
      code,
      rows: {
        ce_container_config: [container(at('CONFIRM'))],
        ce_response: [response('CONFIRM', 'Order {{container_data.orderNumber.id}}?')],
      },
    });
    expect((await chat.sayAll(...TO_CONFIRM)).text).toBe('Order 48392?');
    expect((await chat.say('yes', { seenTurn: 1, inputParams: { orderNumber: 1 } })).text).toContain(
      'Order 48392?',
    );
    expect((await chat.sayAll('yes', 'hours')).context).not.toHaveProperty('container_data');
  });

  it('is looked up by a value that the message has just given, and is seen by rules', async () => {
    const ce_rule = [rule('CONFIRM', when('@.containerData.id == 48392'), 'SET_STATE', 'DONE')];
    const chat = await orders({ code, rows: { ce_container_config: [container(at('ANY'))], ce_rule } });
    expect((await chat.sayAll(...TO_CONFIRM)).state).toBe('DONE');
  });

  it('that has changed since it was shown needs a fresh yes', async () => {
    const chat = await atConfirm({
      code: { containers: { order: inTurn({ fee: 3 }, { fee: 9 }) } },
      rows: {
        ce_container_config: [container(at('CONFIRM'))],
        ce_response: [response('CONFIRM', 'Fee {{container_data.orderNumber.fee}}?')],
      },
    });
    expect((await chat.say('yes')).text).toBe('To be sure, I need to ask again. Fee 9?');
    expect(chat.called()).not.toContain('shop:refund');
    expect((await chat.say('yes')).text).toBe('Refunded.');
  });

  it('comes from a read tool, passes its transformer, and does without a row that fails', async () => {
    const chat = await orders({
      tools: { 'hours.find': ({ query }) => ({ query }) },
      code: {
        ...code,
        containerTransformers: [{ intent: 'hours', transform: ({ query }) => query.toUpperCase() }],
      },
      rows: {
        ce_mcp_tool: [lookup()],
        ce_container_config: [
          container(HOURS, { provider: 'down' }),
          { ...HOURS, input_param_name: 'query', tool_code: 'hours.find' },
        ],
        ce_response: shows('{{container_data}}'),
      },
    });
    const reply = await chat.say('hours');
    expect(reply.text).toBe('{"query":"HOURS"}');
    expect(reply.stages).toContain('CONTAINER_DATA_FAILED');
  });
});

describe('a progress text', () => {
  const row = (more) => ({
    ...at('ANY', 'ANY'),
    step_value: 'McpToolStep',
    determinant: 'MCP_TOOL_CALL',
    ...more,
  });
  const run = async (ce_verbose, result = {}, more = {}) => {
    const ce_mcp_planner = [{ ...HOURS, plan: { steps: [{ tool: 'hours.find' }] } }];
    const chat = await orders({
      tools: { 'hours.find': result },
      rows: { ce_verbose, ce_mcp_tool: [lookup(more)], ce_mcp_planner },
    });
    return await chat.say('hours {{x}}');
  };

  it("comes from the most specific row, in each of the template's forms", async () => {
    const message = '{{tool_code}} #{intent} [${state}] [[${user_input}]] [(${tool_group})]';
    const reply = await run([row({ message: 'Working' }), row({ tool_code: 'HOURS.FIND', message })]);
    expect(progress(reply)).toEqual(['hours.find HOURS IDLE hours {{x}} WORKFLOW_ACTION']);
  });

  it.each([
    ['JSON_PATH', "$[?(@.tool_code == 'hours.find')]", ['Hit']],
    ['JSON_PATH', "$[?(@.tool_code == 'other')]", []],
    ['REGEX', '^mcp', ['Hit']],
    ['EXACT', 'RulesStep', []],
  ])('matched by %s %s gives %j', async (step_match, step_value, texts) => {
    expect(progress(await run([row({ step_match, step_value, message: 'Hit' })]))).toEqual(texts);
  });

  it('never tells of a failure that did not happen, or of work that has failed', async () => {
    expect(progress(await run([row({ error_message: 'Failed' })]))).toEqual([]);
    expect(progress(await run([row({ message: 'Looking' })], failing()))).toEqual(['Looking']);
    const write = { safety: 'once', needs_confirmation: false };
    expect(progress(await run([row({ error_message: 'Failed' })], failing('unknown'), write))).toEqual([]);
  });

  it('for a failed call is the reply too, whatever rows other flows have', async () => {
    const rows = [
      row({ message: 'Looking', error_message: 'The diary is down.' }),
      row({ ...at('ANY'), determinant: 'MCP_TOOL_ERROR', error_message: 'x' }),
    ];
    expect((await run(rows, failing())).text).toBe('The diary is down.');
  });

  it('that cannot be rendered is audited, and the turn goes on', async () => {
    const reply = await run([row({ message: '{{nothing}}' })]);
    expect(reply).toMatchObject({ success: true, stages: expect.arrayContaining(['VERBOSE_ERROR']) });
  });
});

it('asks the open question again after a side question that ran a tool', async () => {
  const chat = await atConfirm({
    tools: { 'hours.find': {} },
    rows: { ce_mcp_tool: [lookup()], ce_rule: [requests('POST_AGENT_INTENT')] },
  });
  expect((await chat.say('what are your hours?')).text).toBe(`We open at 9. ${QUESTION}`);
});
