import { describe, expect, it } from 'vitest';
import { configOf, converse, failing } from '../support/in-memory.ts';

const rule = (action, action_value, more = {}) => ({
  intent_code: 'DEMO',
  state_code: 'IDLE',
  rule_type: 'REGEX',
  match_pattern: '.*',
  action,
  action_value,
  ...more,
});
const when = (filter) => ({ rule_type: 'JSON_PATH', match_pattern: `$[?(${filter})]` });

async function demo(ce_rule, { text = '{{state}}', ...options }: any = {}) {
  const config = await configOf({
    ce_intent: [{ intent_code: 'DEMO' }, { intent_code: 'OTHER' }],
    ce_intent_classifier: [{ intent_code: 'DEMO', rule_type: 'CONTAINS', pattern: 'demo' }],
    ce_response: ['DEMO', 'OTHER'].map((intent_code) => ({
      intent_code,
      state_code: 'ANY',
      exact_text: text,
    })),
    ce_rule,
  });
  return converse(config, options);
}

describe('rules', () => {
  it.each([
    'POST_AGENT_INTENT',
    'AGENT_POST_INTENT',
    'PRE_AGENT_MCP',
    'PRE_RESPONSE_RESOLUTION',
    'pipeline_rules',
  ])('of phase %s run after a classifier match', async (phase) => {
    const chat = await demo([rule('SET_STATE', 'next', { phase })]);
    expect((await chat.say('demo')).state).toBe('NEXT');
  });

  it('fire most specific first, then by priority, and a collision is audited', async () => {
    const chat = await demo([
      rule('SET_STATE', 'C', { rule_id: 1, state_code: 'ANY', priority: 1 }),
      rule('SET_STATE', 'B', { rule_id: 2, priority: 20 }),
      rule('SET_STATE', 'A', { rule_id: 3, priority: 10 }),
    ]);
    const reply = await chat.say('demo');
    expect(
      reply.log.events.filter(({ stage }) => stage === 'RULE_APPLIED').map(({ payload }) => payload.ruleId),
    ).toEqual([3, 2, 1]);
    expect(reply.audit('RULE_COLLISION')).toMatchObject({ ruleId: 2, overwrites: 3 });
  });

  it('follow the run into each new state', async () => {
    const states = ['IDLE', 'A', 'B', 'C', 'D', 'E', 'F', 'G'];
    const chat = await demo(
      states.slice(1).map((state, index) => rule('SET_STATE', state, { state_code: states[index] })),
    );
    expect((await chat.say('demo')).state).toBe('G');
  });

  it('that go round are an error, and the conversation stays as it was', async () => {
    const chat = await demo([rule('SET_STATE', 'A'), rule('SET_STATE', 'IDLE', { state_code: 'A' })]);
    expect(await chat.say('demo')).toMatchObject({
      success: false,
      errorCode: 'RULE_CYCLE',
      state: 'UNKNOWN',
    });
    expect((await chat.say('thanks')).success).toBe(true);
  });

  it.each([
    ['EXACT', ' DEMO it ', true],
    ['EXACT', 'ANY', false],
    ['REGEX', '(?i)\\bIT$', true],
    ['JSON_PATH', "$[?(@.inputParams.channel == 'web' && @.userText == 'demo it')]", true],
    ['CONTEXT_JSON_PATH', "$[?(@.state == 'IDLE')]", true],
    ['CONTEXT_JSON_PATH', "$[?(@.state == 'OTHER')]", false],
  ])('of type %s with %s match: %s', async (rule_type, match_pattern, matches) => {
    const chat = await demo([rule('SET_STATE', 'HIT', { rule_type, match_pattern })]);
    expect((await chat.say('demo it', { inputParams: { channel: 'web' } })).state).toBe(
      matches ? 'HIT' : 'IDLE',
    );
  });

  it('keep a run with no open question only while its state has rules that listen', async () => {
    const chat = await demo([rule('SET_STATE', 'RED', { rule_type: 'EXACT', match_pattern: 'red' })]);
    expect((await chat.sayAll('demo', 'blue', 'red')).state).toBe('RED');
    expect((await chat.say('blue')).intent).toBe('UNKNOWN');
  });
});

describe('an action', () => {
  it.each([
    ['SET_INPUT_PARAM', '{"a": 1, "b": true}', '1'],
    ['SET_INPUT_PARAM', '{"key": "a", "value": [1]}', '[1]'],
    ['SET_INPUT_PARAM', '[{"key": "a", "value": "x"}]', '"x"'],
    ['SET_INPUT_PARAM', 'a: 007', '"007"'],
    ['SET_INPUT_PARAM', 'a:1.5', '1.5'],
    ['SET_INPUT_PARAM', 'a', 'true'],
    ['SET_JSON', 'a:$.userText', '"demo"'],
    ['GET_SCHEMA_JSON', 'a', '{}'],
    ['GET_CONTEXT', 'a', '{"intent":"DEMO","state":"IDLE"}'],
    ['GET_SESSION', 'a', expect.stringContaining('"userText":"demo"')],
  ])('%s %s stores its value', async (action, value, shown) => {
    const chat = await demo([rule(action, value)], { text: '{{inputParams.a | json}}' });
    expect((await chat.say('demo')).text).toEqual(shown);
  });

  it('SET_INTENT moves the run', async () => {
    expect((await (await demo([rule('SET_INTENT', 'other')])).say('demo')).intent).toBe('OTHER');
  });

  it('SET_DIALOGUE_ACT changes what later steps see', async () => {
    const override = rule('SET_DIALOGUE_ACT', '{"dialogueAct": "question", "source": "MINE"}', {
      phase: 'POST_DIALOGUE_ACT',
      intent_code: 'ANY',
      state_code: 'UNKNOWN',
    });
    const chat = await demo([override], { text: '{{dialogue_act}} {{dialogue_act_source}}' });
    expect((await chat.say('demo')).text).toBe('QUESTION MINE');
  });

  it('SET_TASK runs each method once, though the rules take several passes', async () => {
    const code = { tasks: { note: { needsConfirmation: false, run: () => ({}) } } };
    const chat = await demo([rule('SET_TASK', 'note:a, b', { state_code: 'ANY' }), rule('SET_STATE', 'A')], {
      code,
    });
    await chat.say('demo');
    expect(chat.called()).toEqual(['note:a', 'note:b']);
  });

  it('SET_TASK that fails is not applied, and no later rule reports a success', async () => {
    const code = { tasks: { note: { safety: 'read', run: failing() } } };
    const chat = await demo([rule('SET_TASK', 'note:a'), rule('SET_STATE', 'DONE')], { code });
    const reply = await chat.say('demo');
    expect(reply).toMatchObject({ state: 'IDLE', text: expect.stringContaining('try again') });
    expect(reply.stages).not.toContain('RULE_APPLIED');
  });

  it('SET_TASK cannot write without a confirmation', async () => {
    const chat = await demo([rule('SET_TASK', 'pay:now')], { code: { tasks: { pay: { run: () => ({}) } } } });
    expect((await chat.say('demo')).errorCode).toBe('UNCONFIRMED_WRITE');
    expect(chat.calls).toEqual([]);
  });

  it("cannot be forged by a caller who sends the rule's key", async () => {
    const chat = await demo([
      rule('SET_INPUT_PARAM', 'verified', { rule_type: 'EXACT', match_pattern: 'demo secret' }),
      rule('SET_STATE', 'IN', when('@.inputParams.verified == true')),
    ]);
    expect((await chat.say('demo', { inputParams: { verified: true } })).state).toBe('IDLE');
    expect((await chat.say('demo secret')).state).toBe('IN');
  });
});
