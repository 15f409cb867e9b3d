import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { compileConfig } from '../../src/config-repo/compile/compile-config.ts';
import { loadPacks } from '../../src/config-repo/packs/load-packs.ts';
import { LOAN_TURNS } from '../support/conversation.ts';
import { NOW } from '../support/flows.ts';
import { configOf, converse, inTurn, writePack } from '../support/in-memory.ts';
import { APPROVING } from '../support/loan.ts';

const pack = (steps, more = '') => `connections: {api: {baseUrl: 'http://127.0.0.1'}}
flows:
  DEMO:
    match: ^demo
    steps:
${steps.replace(/^\n/, '').replace(/^ */gm, (indent) => (indent.length < 6 ? '      ' : indent))}
${more}`;
const demo = async (steps, { more, ...options }: any = {}) =>
  converse(await configOf(pack(steps, more), 'seeds/loan'), { now: () => NOW, ...options });

describe('a flow', () => {
  it('gives the loan the five replies of its rows', async () => {
    const tools = Object.fromEntries(
      ['rating', 'fraud', 'debt', 'application'].map((name, at) => [
        `loan_application.${name}`,
        Object.values(APPROVING)[at],
      ]),
    );
    const chats = [
      converse(await configOf('test/packs/loan-flow'), { tools }),
      converse(await configOf('seeds/loan'), { tools: APPROVING }),
    ];
    for (const message of LOAN_TURNS) {
      const [flow, rows] = await Promise.all(chats.map((chat) => chat.say(message)));
      expect(flow.text).toBe(rows.text);
    }
    expect(chats[0].calls.map(({ args }) => args)).toEqual(chats[1].calls.map(({ args }) => args));
  });

  it('is ordinary rows, which behave the same when written out', async () => {
    const { rows } = await loadPacks(['seeds/block-card']);
    const { connections } = parse(readFileSync('seeds/block-card/flow.yaml', 'utf8'));
    const again = await loadPacks([writePack({ 'rows.yaml': stringify({ ...rows, connections }) })]);
    expect(again.rows).toEqual(rows);
    const chat = converse(compileConfig(again.rows, 1), {
      tools: { 'block_card.cards': [{ id: 1, brand: 'Visa', last4: '1' }] },
    });
    expect((await chat.sayAll('block my card', '7')).text).toBe('Block Visa ending 1?');
  });

  it('takes conditions, branches, and says things in passing once', async () => {
    const steps = `
      - {collect: age, type: integer, ask: 'Age?'}
      - {if: age < 18, then: [{say: Too young., end: true}], else: [{say: Welcome.}]}
      - {collect: pension, type: boolean, if: age > 65, ask: 'Pension?'}
      - {collect: note, optional: true, verbatim: true, ask: 'A note?'}
      - say: Done {{pension}}{{note}}.`;
    expect(await (await demo(steps)).sayAll('demo', '12')).toMatchObject({
      state: 'ENDED',
      text: 'Too young.',
    });
    const chat = await demo(steps);
    expect((await chat.sayAll('demo', '70')).text).toBe('Welcome. Pension?');
    expect((await chat.say('yes')).text).toBe('A note?');
    expect((await chat.say('skip')).text).toBe('Done true.');
  });

  it('runs the steps of a "no", and no later one', async () => {
    const chat = await demo(
      `
      - confirm: Express?
        declined: [{confirm: 'Standard, then?'}, {call: slow, http: api POST /slow}, {say: Standard it is.}]
      - {call: fast, http: api POST /fast}`,
      { tools: { 'demo.slow': {} } },
    );
    expect((await chat.sayAll('demo', 'no', 'yes')).text).toBe('Standard it is.');
    expect(chat.called()).toEqual(['demo.slow']);
  });

  it('starts another flow with values, and hands over no yes', async () => {
    const chat = await demo(`
      - {collect: who, type: integer, ask: 'Who?'}
      - confirm: Apply?
      - {start: LOAN_APPLICATION, with: {customerId: who, requestedAmount: 2000 * 2, tenureMonths: 12}}`);
    expect((await chat.sayAll('demo', '77', 'yes')).text).toBe(
      'Please confirm: customerId 77, requestedAmount 4000, tenureMonths 12. Proceed?',
    );
    expect(chat.calls).toEqual([]);
  });

  it('confirms again when a fee that it showed has changed', async () => {
    const chat = await demo(
      `
      - {call: quote, http: api GET /quote}
      - confirm: Pay {{quote.fee}}?
      - {call: pay, http: api POST /pay, args: {fee: quote.fee}, reject: {if: pay.stale, say: The fee changed., clear: quote}}`,
      {
        tools: {
          'demo.quote': inTurn({ fee: 1 }, { fee: 2 }),
          'demo.pay': ({ fee }) => ({ stale: fee === 1 }),
        },
      },
    );
    expect((await chat.sayAll('demo', 'yes')).text).toBe('The fee changed. Pay 2?');
    expect((await chat.say('yes')).text).toBe('Done.');
    expect(new Set(chat.calls.map(({ writeKey }) => writeKey).filter(Boolean)).size).toBe(2);
  });

  it('confirms a value that was collected after the yes, before it is written', async () => {
    const chat = await demo(
      `
      - confirm: Go?
      - {collect: tip, type: integer, ask: 'Tip?'}
      - {call: pay, http: api POST /pay, args: {tip: tip}}`,
      { tools: { 'demo.pay': {} } },
    );
    expect((await chat.sayAll('demo', 'yes', '5')).text).toMatch(/Go\? \(tip 5\)$/);
    expect(chat.calls).toEqual([]);
    expect((await chat.say('yes')).state).toBe('COMPLETED');
  });
});

describe('a slot', () => {
  const answer = async (keys, message, extras = {}) => {
    const chat = await demo(`- {collect: x, ask: 'X?', ${keys}}\n- confirm: '{{x}}'`);
    await chat.say('demo', extras);
    return await chat.say(message);
  };

  it.each(['help with loan', 'Invoice #12, thanks!', '{{state}}', 'yes'])(
    'that is verbatim stores "%s", and starts nothing',
    async (message) => {
      expect(await answer('verbatim: true', message)).toMatchObject({ intent: 'DEMO', text: message });
    },
  );

  it.each([
    ['past', 'December 28', '2026-12-28'],
    ['future', 'December 28', '2027-12-28'],
    ['past', 'Friday', '2027-01-01'],
    ['future', 'Friday', '2027-01-08'],
  ])('that leans to the %s reads "%s" as %s', async (direction, message, day) => {
    expect((await answer(`format: date, direction: ${direction}`, message)).text).toBe(day);
  });

  it.each([
    ['1.500,50', 'de-DE', 1500.5],
    ['1,500.50', 'en-US', 1500.5],
    ['35.000', 'de', 35000],
    ['1.1k', undefined, 1100],
    ['999,999,999,999.99', undefined, 999999999999.99],
    ['0.07', undefined, 0.07],
    ['35.000', undefined, undefined],
    ['12.3456', undefined, undefined],
    ['-5', undefined, undefined],
    ['0', undefined, undefined],
  ])('of money reads "%s" in %s as %s', async (message, locale, amount) => {
    expect((await answer('type: money', message, { locale })).context.x).toBe(amount);
  });
});

describe('the locale', () => {
  const steps = `
      - {collect: amount, ask: {default: 'How much?', de: 'Wie viel?', pt-BR: 'Quanto?'}}
      - say: {default: "{{amount | money('EUR')}} sent.", de: "{{amount | money('EUR')}} gesendet."}`;
  const more = 'turnkeep: {wording: {cancelled: {de: Abgebrochen.}}}';

  it.each([
    ['de-AT', 'Wie viel?'],
    ['pt-PT', 'Quanto?'],
    ['fr', 'How much?'],
    [undefined, 'How much?'],
  ])('%s chooses "%s"', async (locale, text) => {
    expect((await (await demo(steps)).say('demo', { locale })).text).toBe(text);
  });

  it("is remembered, and decides how amounts are shown and the engine's wording", async () => {
    const chat = await demo(steps, { more });
    expect((await chat.sayAll('demo', 'cancel')).text).toBe("Okay, I won't go ahead.");
    await chat.say('demo', { locale: 'de-DE' });
    expect((await chat.say('1.500,50')).text).toBe('1.500,50\u00a0€ gesendet.');
    expect((await chat.sayAll('demo', 'cancel')).text).toBe('Abgebrochen.');
  });
});

describe('a mistake in a flow', () => {
  it.each([
    ['- {colect: b, ask: x}', 'Did you mean collect?'],
    ['- {collect: b, asks: x}', 'Did you mean ask?'],
    ['- {collect: b, ask: x, pattern: "("}', 'pattern'],
    ['- confirm: Pay {{amout}}?', 'Did you mean amount?'],
    ['- confirm: Pay {{amount', 'never closes'],
    ['- {call: c, http: api GET}', 'a connection, a method and a path'],
    ['- {call: c, http: api FETCH /x}', 'method'],
    ['- {call: c, http: "api GET /x/{who}"}', 'No earlier step collects or calls who'],
    ['- {call: c, http: api GET /x, args: {a: amount +}}', 'not a valid expression'],
    ['- {call: c, http: api GET /x, reject: {status: 404, say: x, clear: amont}}', 'Did you mean amount?'],
    ['- {call: c, http: api GET /x, safety: safe}', 'safety cannot be safe'],
    ['- {collect: pin, secret: true, ask: "{{pin}}"}', 'is secret'],
  ])('%s is reported at its line', async (step, cause) => {
    const error = await configOf(pack(`- {collect: amount, ask: x}\n${step}`)).catch((thrown) => thrown);
    expect(error.findings[0]).toMatchObject({
      place: expect.stringMatching(/pack\.yaml:7$/),
      message: expect.stringContaining(cause),
    });
  });
});
