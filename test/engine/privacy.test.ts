import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { runDurably } from '../../src/engine/drivers/durable.ts';
import { EffectError } from '../../src/effects/effects.ts';
import { NO_EXTENSIONS } from '../../src/engine/contract/extensions.ts';
import { Masker } from '../../src/engine/masking/masker.ts';
import { configOf, converse } from '../support/in-memory.ts';
import { CARD, ENROLMENT, PRIVATE_PACK, TRACES } from '../support/private-pack.ts';

const REMEMBERING = `
ce_intent: [{ intent_code: RECAP, description: Recap }]
ce_intent_classifier: [{ intent_code: RECAP, rule_type: CONTAINS, pattern: recap }]
ce_response: [{ intent_code: RECAP, state_code: ANY, response_type: DERIVED, derivation_hint: Recap. }]
ce_prompt_template:
  - { intent_code: RECAP, state_code: ANY, response_type: TEXT, system_prompt: Be brief.,
      user_prompt: 'Past: {{conversation_history}} Memory: {{memory}}' }
`;
const echo = (args) => ({ ...args, link: `/x?${new URLSearchParams(args)}`, raw: JSON.stringify(args) });

let config, unmarked;
beforeAll(async () => {
  config = await configOf(PRIVATE_PACK, REMEMBERING);
  unmarked = await configOf(PRIVATE_PACK.replaceAll('sensitive: true', 'sensitive: false'));
});

/** `recorded` is all that the turns so far would have put in the audit trail and the trace. */
function chat({ tool = echo, on = config, ...options }: any = {}) {
  const tools = Object.fromEntries([...on.toolByCode.values()].map(({ code }) => [code, tool]));
  const talk = converse(on, { tools, now: () => Date.UTC(2027, 0, 2), ...options });
  const logs = [];
  const say = async (text, extras?) => {
    const reply = await talk.say(text, extras);
    logs.push(
      reply.log.events,
      reply.log.steps.map(({ error }) => error),
    );
    return reply;
  };
  const sayAll = async (...texts) => {
    let reply;
    for (const text of texts) reply = await say(text);
    return reply;
  };
  return { ...talk, say, sayAll, recorded: () => JSON.stringify(logs) };
}

describe('a sensitive slot', () => {
  it('reaches the tool and the user, and no record', async () => {
    const { sayAll, say, calls, recorded } = chat();
    const confirmation = await sayAll(...ENROLMENT.slice(0, -1));
    await say('yes');

    expect(confirmation.text).toBe(
      `Enrol ${CARD} for O'Zärtlich, born Saturday, March 9, 1974, on 83,250.50?`,
    );
    expect(calls.at(-1).args).toEqual({
      pan: CARD,
      born: '1974-03-09',
      salary: 83250.5,
      holder: "O'Zärtlich",
      copies: 17,
    });
    expect(recorded()).not.toMatch(TRACES);
    expect(confirmation.audit('USER_INPUT').text).toBe('17');
    expect(recorded()).toContain('"text":"enrol my card"');
    expect(recorded()).toContain('"text":"yes"');
  });

  it('is recorded as usual without the mark, and nothing is remembered for it', async () => {
    const { sayAll, recorded, conversation } = chat({ on: unmarked });
    await sayAll(...ENROLMENT);

    expect(recorded()).toContain(CARD);
    expect(conversation.state).not.toHaveProperty('concealed');
  });

  it.each([
    ['in the opening message', [], `enrol card ${CARD} please`, 'enrol card [private] please'],
    ['before any flow', [], 'it is 4929 1736 5028 4417 ok', 'it is [private] ok'],
    ['in a blocked message', [], `${CARD} you idiot`, '[private] you idiot'],
    ['in groups', ENROLMENT.slice(0, 1), '4929-1736-5028-4417', '[private]'],
    ['when it is refused', ENROLMENT.slice(0, 1), 'it is 49291736', 'it is [private]'],
    ['when it is not understood', ENROLMENT.slice(0, 1), 'erm four nine double two oh', '[private]'],
    [
      'as a date in words',
      ENROLMENT.slice(0, 2),
      'it is the ninth of March 1974',
      /^it is (the )?\[private]$/,
    ],
    ['in number words', ENROLMENT.slice(0, 3), 'it is eighty three thousand', 'it is [private]'],
    ['in a correction', ENROLMENT.slice(0, 6), 'change income to 83250k', 'change income to [private]'],
  ])('is masked %s', async (_, before, text, audited) => {
    const { sayAll, say, recorded } = chat();
    await sayAll(...before);
    const { audit } = await say(text);

    expect(audit('USER_INPUT').text).toMatch(audited);
    expect(recorded()).not.toMatch(/4929|1736|1974|83.?250|83.?000|eighty|double two|ninth/);
  });

  it("leaves another flow's values readable", async () => {
    const { say, recorded } = chat();
    await say('where is parcel 778899');
    await say('parcel');
    await say('556677');

    expect(recorded()).not.toContain('[private]');
  });

  it('is masked when it is meant for an interrupted flow', async () => {
    const { sayAll, conversation, recorded } = chat();
    await sayAll(...ENROLMENT.slice(0, 4), 'track a parcel', 'oh and before I forget, zärtlich');

    expect(conversation.state.stack).toHaveLength(1);
    expect(recorded()).not.toMatch(TRACES);
  });

  it('is masked as a yes or no, and as a pick from a list', async () => {
    const on = await configOf(`
connections: { api: { baseUrlEnv: URL } }
flows:
  QUOTE:
    match: quote
    steps:
      - { collect: smoker, type: boolean, sensitive: true, ask: Do you smoke? }
      - { call: list, http: api GET /clinics }
      - { collect: clinic, sensitive: true, ask: Where?, choices: { from: list, value: id, label: '{{name}}' } }
      - say: 'Smoker: {{smoker}}, at {{clinic.label}}.'`);
    const tool = () => ['North Rehab', 'South Dental'].map((name, id) => ({ id: `c-${id}`, name }));
    const { sayAll, say } = chat({ on, tool });
    const [answer, pick] = [await sayAll('a quote', 'yep'), await say('the first one')];

    expect(pick.text).toBe('Smoker: true, at North Rehab.');
    expect([answer, pick].map(({ audit }) => audit('USER_INPUT').text)).toEqual(['[private]', '[private]']);
    expect(JSON.stringify(pick.log.events)).not.toMatch(/smoker\W+true|Rehab|c-0|first/i);
  });

  it('is masked when it comes in inputParams', async () => {
    const { say, calls, recorded } = chat();
    const { audit } = await say('enrol me', { inputParams: { cardNumber: CARD } });

    expect(calls[0].args).toEqual({ cardNumber: CARD });
    expect(recorded()).not.toMatch(TRACES);
    expect(audit('USER_INPUT').text).toBe('enrol me');
  });

  it.each([404, 500])("is masked in a tool's error %i, also once the slot is cleared", async (status) => {
    const tool = ({ cardNumber }) => {
      const failure = {
        code: 'HTTP_ERROR',
        status,
        message: `No card ${cardNumber.replace(/..../g, '$&%20')}`,
      };
      throw new EffectError(failure, { retryable: false, impact: 'refused' });
    };
    const { say, recorded } = chat({ tool });
    await say(`enrol ${CARD}`);

    expect(recorded()).toContain('MCP_TOOL_');
    expect(recorded()).not.toMatch(TRACES);
  });

  it('is masked in a turn that fails', async () => {
    const run = (turn) => {
      if (turn.text.includes(CARD)) throw new Error(`Cannot take ${turn.text}`);
    };
    const { sayAll, recorded } = chat({
      code: { steps: [{ name: 'Fragile', before: 'DialogueActStep', run }] },
    });

    expect((await sayAll('enrol', CARD)).success).toBe(false);
    expect(recorded()).toContain('Cannot take [private]');
    expect(recorded()).not.toMatch(TRACES);
  });

  it('takes the whole message with it when only the model could find it', async () => {
    const model = () => ({ acts: [], intents: [], values: { birthDate: '1974-12-25' }, confidence: 1 });
    const { sayAll, conversation, prompts, recorded } = chat({ model });
    const { audit } = await sayAll('enrol', CARD, 'on Christmas, the year Nixon quit');

    expect(conversation.state.run.slots.birthDate).toBe('1974-12-25');
    expect(prompts.at(-1).text).toContain('Nixon');
    expect(audit('USER_INPUT').text).toBe('[private]');
    expect(recorded()).not.toMatch(/Nixon|Christmas|1974/);
  });

  it.each([
    ['', []],
    [', and after a message too long to remember', [`${'x '.repeat(995)}${CARD}`]],
  ])('stays masked in later prompts, after its run%s', async (_, extra) => {
    const model = ({ name }) => (name === 'summarise' ? 'Born in seventy-four.' : 'A recap.');
    const { sayAll, prompts, recorded } = chat({ model });
    await sayAll(...ENROLMENT, ...extra, 'recap', 'recap', 'recap');

    expect(prompts.findLast(({ name }) => name === 'respond').text).toMatch(TRACES);
    expect(prompts.some(({ text }) => text.includes('seventy-four'))).toBe(true);
    expect(prompts.find(({ name }) => name === 'summarise').private).toBe(true);
    expect(recorded()).toContain('RESOLVE_RESPONSE_LLM_INPUT');
    expect(recorded()).not.toMatch(TRACES);
    expect(recorded()).not.toContain('seventy-four');
  });

  it('is masked in a turn that is suspended, and in one that strays from its journal', async () => {
    const message = { id: 'm', text: `enrol ${CARD}`, seenTurn: 0 };
    const input = {
      conversationId: 'c',
      nonce: 'n',
      number: 1,
      now: 0,
      message,
      state: null,
      config,
      hasModel: false,
    };
    const host = { extensions: NO_EXTENSIONS, archive: {} as any };
    const first: any = await runDurably(input, { entries: {} }, host);
    first.journal.entries[first.pending[0]].hash = 'another';
    const second: any = await runDurably(input, first.journal, host);

    expect(second.result.reply.errorCode).toBe('JOURNAL_MISMATCH');
    for (const { log } of [first, second]) {
      expect(JSON.stringify(log.events)).toContain('Checking');
      expect(JSON.stringify(log.events)).not.toMatch(TRACES);
    }
  });

  it('is in no record of any conversation, wherever and however it is typed', async () => {
    const card = fc
      .tuple(fc.constantFrom('', ' ', '-', '.'), fc.constantFrom(16, 12, 8))
      .map(([gap, length]) => CARD.slice(0, length).match(/..../g).join(gap));
    const value = fc.oneof(
      card,
      fc.constantFrom('9 March 1974', '1974-03-09', '09/03/1974', '$83,250.50', '83250'),
    );
    const frames = [
      '#',
      'enrol #',
      'my card is #',
      'no, change it to #',
      'not #',
      'is # ok?',
      'blah # blah',
      '# idiot',
    ];
    const framed = fc
      .tuple(fc.constantFrom(...frames), value)
      .map(([frame, text]) => frame.replace('#', () => text));
    const other = fc.constantFrom(
      'enrol',
      'yes',
      'no',
      'cancel',
      'reset',
      'say that again',
      'recap',
      'start over',
    );
    const texts = fc.array(fc.oneof(framed, other), { minLength: 1, maxLength: 6 });
    await fc.assert(
      fc.asyncProperty(fc.nat(6), texts, fc.boolean(), async (depth, rest, hasModel) => {
        const { sayAll, recorded } = chat({ model: hasModel ? ({ text }) => text : undefined });
        await sayAll(...ENROLMENT.slice(0, depth), ...rest);
        expect(recorded().match(new RegExp(`.{0,150}(${TRACES.source}).{0,40}`, 'i'))?.[0]).toBeUndefined();
      }),
      { seed: 8, numRuns: 60 },
    );
  });
});

describe('the masker', () => {
  it.each([
    ['Ann', 'ANN, on a channel', '[private], on a channel'],
    ['12', '12 of 2012', '[private] of 2012'],
    ['a@b.example', 'to=a%40b.example&x=a%2540b.example', 'to=[private]&x=[private]'],
    ['Zoë Li', '"Zo\\u00eb\\nLi" Zo%C3%AB+Li', '"[private]" [private]'],
    ["O'Neil", 'O&#39;Neil', '[private]'],
    ['50%25', 'is 50%25', 'is [private]'],
    ['Zoë', 'a\\\\nZo\\\\u00eb', 'a\\\\n[private]'],
    ['王伟', '我叫王伟吧', '我叫[private]吧'],
  ])('finds %s', (spelling, text, expected) => {
    expect(new Masker([spelling]).text(text)).toBe(expected);
  });

  it("masks numbers, keys and a named member's value", () => {
    const masker = new Masker(['83250'], new Set(['smoker']));

    expect(masker.json({ a: [83250, 7], 83250: 1, smoker: false, text: '{"smoker": true}' })).toEqual({
      a: ['[private]', 7],
      '[private]': 1,
      smoker: '[private]',
      text: '{"smoker": "[private]"}',
    });
  });

  it('finds any text again, however it is escaped', () => {
    const word = fc.string({ unit: fc.constantFrom(...'abéßЖ19 "\\/&%+@.\n'), maxLength: 12 });
    const escapes = [(text) => text, encodeURIComponent, JSON.stringify, (text) => text.toUpperCase()];
    fc.assert(
      fc.property(word, fc.constantFrom(...escapes), (middle, escape) => {
        const value = `qx${middle}zw`;
        expect(new Masker([value]).text(`see ${escape(value)} here`)).toMatch(/^see "?\[private]"? here$/);
      }),
      { seed: 8, numRuns: 500 },
    );
  });
});
