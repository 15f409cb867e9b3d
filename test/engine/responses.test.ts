import { describe, expect, it } from 'vitest';
import { failing } from '../support/in-memory.ts';
import { always, at, atConfirm, EXECUTED, mode, orders, response, rule, TO_CONFIRM } from './orders.ts';

const HOURS = at('IDLE', 'HOURS');
const ADDRESS = { type: 'object', required: ['state'], properties: { state: { type: 'string' } } };

const derived = (model, row = {}, prompt = {}) =>
  orders({
    model,
    rows: {
      ce_response: [{ ...HOURS, response_type: 'DERIVED', ...row }],
      ce_prompt_template: [
        { ...HOURS, response_type: row.output_format ?? 'TEXT', user_prompt: '{{user_input}}', ...prompt },
      ],
    },
  });

describe('a state with no response', () => {
  it('is an error with an honest reply, and the conversation goes on', async () => {
    const chat = await orders({ rows: { ce_rule: [rule('COLLECT', always, 'SET_STATE', 'CONFIRMATON')] } });
    expect(await chat.say('refund')).toMatchObject({
      success: false,
      errorCode: 'RESPONSE_MAPPING_NOT_FOUND',
      state: 'CONFIRMATON',
      payload: {
        type: 'ERROR',
        value: "Sorry, something went wrong on our side, and I couldn't answer that.",
      },
      stages: expect.arrayContaining(['RESPONSE_MAPPING_NOT_FOUND']),
    });
    expect((await chat.say('hours')).text).toBe('We open at 9.');
  });

  it('still tells of the write that led to it, which is not made again', async () => {
    const chat = await atConfirm({
      finish: null,
      rows: { ce_rule: [rule('CONFIRM', EXECUTED, 'SET_STATE', 'LOST')] },
    });
    expect((await chat.say('yes')).text).toContain('Already done, and not undone: a refund.');
    await chat.sayAll('yes', 'try again');
    expect(chat.calls).toHaveLength(1);
  });

  it.each([at('ANY', 'ANY'), at('LOST', 'ANY'), at('ANY')])('falls back on a row for %j', async (scope) => {
    const rows = {
      ce_rule: [rule('COLLECT', always, 'SET_STATE', 'LOST')],
      ce_response: [{ ...scope, exact_text: 'Fallback', priority: 1 }],
    };
    const chat = await orders({ rows });
    expect((await chat.say('hours')).text).toBe('We open at 9.');
    expect((await chat.say('refund')).text).toBe('Fallback');
  });

  it('cannot be confirmed when its question was never shown', async () => {
    const chat = await atConfirm({ rows: { ce_response: [response('CONFIRM', '{{nothing}}')] } });
    expect((await chat.sayAll('yes', 'yes')).success).toBe(false);
    expect(chat.calls).toEqual([]);
  });
});

describe("a user's text", () => {
  it.each(['{{x}}', '<%= 1 %>', '[[${x}]]', '#{intent} [(${state})]', `it's <b> & "so"`])(
    '%s stays text in a reply, in JSON and in a prompt',
    async (text) => {
      const message = `hours ${text}`;
      const exact = (row) =>
        orders({ rows: { ce_response: [{ ...HOURS, ...row }] } }).then((chat) => chat.say(message));
      expect((await exact({ exact_text: '{{user_input}}' })).text).toBe(message);
      expect(
        JSON.parse((await exact({ output_format: 'JSON', exact_text: '{"said": "{{user_input}}"}' })).text),
      ).toEqual({ said: message });
      expect((await (await derived((prompt) => prompt.text)).say(message)).text).toBe(message);
    },
  );
});

describe('a DERIVED response', () => {
  it("sends its template, hint and temperature, and nothing else; the template's scope may be ANY", async () => {
    const chat = await derived(
      () => 'At 9.',
      { derivation_hint: 'Be brief.' },
      { ...at('ANY', 'ANY'), temperature: 0.7, user_prompt: '{{user_input}}{{validation}}' },
    );
    await chat.say('hours', { inputParams: { token: 'x' } });
    expect(chat.prompts).toMatchObject([{ temperature: 0.7, text: 'hours\n\nBe brief.' }]);
  });

  it.each([undefined, failing(), () => ' '])(
    'uses its exact_text when the model is absent or of no use: %#',
    async (model) => {
      expect((await (await derived(model, { exact_text: 'At 9.' })).say('hours')).text).toBe('At 9.');
    },
  );
});

describe('a JSON response', () => {
  const row = { output_format: 'JSON', json_schema: ADDRESS };

  it('cannot set the intent or the state', async () => {
    const reply = await (await derived(() => ({ state: 'Texas', intent: 'REFUND' }), row)).say('hours');
    expect(reply).toMatchObject({ intent: 'HOURS', state: 'IDLE', payload: { type: 'JSON' } });
  });

  it.each(['prose', { state: 1 }])('is refused when the model gives %j', async (answer) => {
    expect((await (await derived(() => answer, row)).say('hours')).errorCode).toBe('LLM_INVALID_RESPONSE');
  });

  it('is checked against its schema when it is EXACT too', async () => {
    const chat = await orders({ rows: { ce_response: [{ ...HOURS, ...row, exact_text: '{}' }] } });
    expect((await chat.say('hours')).errorCode).toBe('RESPONSE_RESOLUTION_FAILED');
  });

  it('cannot ask for a yes to an altered value', async () => {
    const chat = await orders({
      model: () => ({ order: 48329 }),
      rows: {
        ce_response: [response('CONFIRM', null, { output_format: 'JSON', response_type: 'DERIVED' })],
        ce_prompt_template: [
          mode('CONFIRM', 'CONFIRM', { response_type: 'JSON', user_prompt: 'Confirm {{orderNumber}}' }),
        ],
      },
    });
    expect((await chat.sayAll(...TO_CONFIRM)).errorCode).toBe('LLM_INVALID_RESPONSE');
    await chat.say('yes');
    expect(chat.calls).toEqual([]);
  });
});
