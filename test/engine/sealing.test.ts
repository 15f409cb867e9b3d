import { describe, expect, it } from 'vitest';
import { checkRows } from '../../src/config-repo/check/check-config.ts';
import { loadPacks } from '../../src/config-repo/packs/load-packs.ts';
import { configOf, converse, failing, inTurn, writePack } from '../support/in-memory.ts';

const packOf = (...steps) => ({
  connections: { api: { baseUrlEnv: 'API_URL' } },
  flows: { JOB: { description: 'A job', match: 'begin', steps } },
});
const ask = (slot, more = {}) => ({ collect: slot, type: 'integer', ask: `${slot}?`, ...more });
const read = (call, more = {}) => ({ call, http: 'api GET /read', ...more });
const write = (call, more = {}) => ({ call, http: 'api POST /write', ...more });
const undoable = (call) => write(call, { compensate: { http: 'api POST /undo' } });
const CODE = { collect: 'code', ask: 'Code?', secret: true, pattern: '^[0-9]{6}$' };

async function chatOf(steps, given = {}) {
  const config = await configOf(packOf(...steps));
  const tools = Object.fromEntries(
    [...config.toolByCode.keys()].map((code) => [code, given[code.slice(4)] ?? {}]),
  );
  return converse(config, { tools });
}

async function findingsOf(...steps) {
  const { rows } = await loadPacks([writePack({ 'pack.yaml': packOf(...steps) })]);
  return (await checkRows(rows)).map(({ severity, message }) => `${severity}: ${message}`);
}

describe('a finished write', () => {
  it('freezes what an earlier condition or read used, and nothing else', async () => {
    const { say, sayAll, called } = await chatOf([
      ...['seats', 'nights', 'floor'].map((slot) => ask(slot)),
      read('rooms', { args: { nights: 'nights' } }),
      { confirm: 'Book?' },
      { if: 'seats > 2', then: [write('large')], else: [write('small')] },
      ask('rating'),
    ]);
    await sayAll('begin', '1', '2', '3', 'yes');
    expect((await say('change seats to 4')).text).toContain("can't be changed");
    expect((await say('change nights to 4')).text).toContain("can't be changed");
    expect((await say('change floor to 4')).text).toBe('Updated: floor 4. rating?');
    expect(called()).toEqual(['job.rooms', 'job.small']);
  });

  it('seals while its outcome is unknown', async () => {
    const funds = read('funds', { reject: [{ if: 'funds.low', say: 'Nothing was paid.' }] });
    const { sayAll, called } = await chatOf(
      [ask('floor'), { confirm: 'Pay?' }, funds, write('pay', { safety: 'idempotent' }), { say: 'Paid.' }],
      { funds: inTurn({ low: false }, { low: true }), pay: inTurn(failing('unknown'), {}) },
    );
    expect((await sayAll('begin', '1', 'yes', 'change floor to 2', 'try again')).text).toBe('Paid.');
    expect(called()).toEqual(['job.funds', 'job.pay', 'job.pay']);
  });

  it('seals reads made side by side, and a skipped call, while its own answer is awaited', async () => {
    const low = (call) => read(call, { reject: [{ if: `${call}.low`, say: 'Nothing was paid.' }] });
    const later = { args: { url: 'callback_url' }, await: { seconds: 60, waiting: 'Wait.', late: 'Late.' } };
    const { say, sayAll, called, conversation } = await chatOf(
      [
        ask('floor'),
        { confirm: 'Pay?' },
        { parallel: [low('funds'), low('limit')] },
        write('topUp', { if: 'funds.low' }),
        write('pay', later),
        ask('rating'),
        { say: 'Thanks.' },
      ],
      { funds: inTurn({ low: false }, { low: true }), limit: inTurn({ low: false }, { low: true }) },
    );
    expect((await sayAll('begin', '1', 'yes', 'change floor to 2')).text).toContain('Wait.');
    expect((await conversation.callback('pay', {})).payload.value).toBe('rating?');
    expect((await say('5')).text).toBe('Thanks.');
    expect(called()).toEqual(['job.funds', 'job.limit', 'job.pay']);
  });

  it('lets a choice that it did not use be made again, from the list that was read', async () => {
    const choice = { collect: 'gift', ask: 'Gift?', choices: { from: 'gifts' } };
    const { sayAll, called } = await chatOf(
      [read('gifts'), choice, { confirm: 'Pay?' }, write('pay'), ask('rating'), { say: '{{gift.label}}' }],
      { gifts: inTurn(['Mug', 'Scarf'], []) },
    );
    expect((await sayAll('begin', 'mug', 'yes', 'change the gift to scarf', '5')).text).toBe('Scarf');
    expect(called()).toEqual(['job.gifts', 'job.pay']);
  });

  it('does not seal if it was turned down', async () => {
    const reject = [{ if: 'book.full', say: 'Full.', clear: ['seats'] }];
    const { sayAll, calls } = await chatOf(
      [ask('seats'), { confirm: 'Book {{seats}}?' }, write('book', { args: { seats: 'seats' }, reject })],
      { book: inTurn({ full: true }, { full: false }) },
    );
    await sayAll('begin', '9', 'yes', '2', 'yes');
    expect(calls.map(({ args }) => args.seats)).toEqual([9, 2]);
  });

  it('leaves open a slot that was read while it was empty', async () => {
    const { sayAll } = await chatOf([
      ask('floor', { optional: true }),
      { confirm: 'Book?' },
      write('book', { args: { floor: 'floor' } }),
      ask('floor'),
      { say: 'Floor {{floor}}.' },
    ]);
    expect((await sayAll('begin', 'skip', 'yes', '3')).text).toBe('Floor 3.');
  });

  it('asks for no further code once an operator has settled it', async () => {
    const pay = write('pay', { safety: 'idempotent', args: { code: 'code' }, transient: false });
    const { sayAll, conversation } = await chatOf([{ confirm: 'Pay?' }, CODE, pay, { say: 'Paid.' }], {
      pay: failing('unknown'),
    });
    await sayAll('begin', 'yes', '123456');
    expect((await conversation.settle('job.pay', { kind: 'succeeded', result: {} })).payload.value).toBe(
      'Paid.',
    );
  });
});

describe('an ending', () => {
  it.each([
    [{ say: 'Over.', end: true }, []],
    [{ say: 'Over.', end: 'success' }, []],
    [{ say: 'Over.', end: ' Failure' }, ['job.undo_hold']],
  ])('%j undoes %j', async (ending, undone) => {
    const { sayAll, called } = await chatOf([{ confirm: 'Hold?' }, undoable('hold'), ending]);
    await sayAll('begin', 'yes');
    expect(called()).toEqual(['job.hold', ...undone]);
  });

  it.each([
    ['no', [], 'Already done, and not undone: hold.'],
    ['cancel', ['job.undo_hold'], 'Undone: hold.'],
  ])('by %j at a later confirmation undoes %j', async (text, undone, said) => {
    const { sayAll, called } = await chatOf([
      { confirm: 'Hold?' },
      undoable('hold'),
      { confirm: 'More?' },
      write('more'),
    ]);
    expect((await sayAll('begin', 'yes', text)).text).toContain(said);
    expect(called()).toEqual(['job.hold', ...undone]);
  });
});

describe('the check', () => {
  const confirm = { confirm: 'Go on?' };

  it('refuses a write that takes a secret or is sent again, until it says whether it is transient', async () => {
    const steps = (said) => [
      confirm,
      write('sms', said),
      { ...CODE, resend: { call: 'sms' } },
      write('verify', { args: { code: 'code' }, ...said }),
    ];
    expect(await findingsOf(...steps({}))).toEqual([
      expect.stringMatching(/^error: .*sms is named by resend\. The write verify takes the secret code\./),
    ]);
    expect(await findingsOf(...steps({ transient: true }))).toEqual([]);
  });

  it('asks about a write whose result a transient call takes', async () => {
    const verify = write('verify', { args: { id: 'sms.id', code: 'code' }, transient: true });
    expect(await findingsOf(confirm, write('sms'), CODE, verify)).toEqual([
      expect.stringMatching(/^warning: The transient call verify takes the result of the write sms/),
    ]);
  });

  it('names an "end: true" only where it follows a write that could be undone', async () => {
    const end = (value) => ({ say: 'Over.', end: value, if: 'seats > 2' });
    const begun = [ask('seats'), confirm];
    expect(await findingsOf(...begun, undoable('hold'), end(true))).toEqual([
      expect.stringMatching(/^warning: The ending "Over\." counts as a success, so hold is not undone/),
    ]);
    expect(await findingsOf(...begun, undoable('hold'), end('success'), end('failure'))).toEqual([]);
    expect(
      await findingsOf(...begun, { if: 'seats > 1', then: [undoable('hold')], else: [end(true)] }),
    ).toEqual([]);
  });
});

it('does not offer a stray value to a secret that has not been asked for', async () => {
  const secret = (name) => [{ ...CODE, collect: name }, read(`check_${name}`, { args: { code: name } })];
  const { sayAll } = await chatOf([{ confirm: 'Go on?' }, ...secret('code'), ...secret('pin')]);
  expect((await sayAll('begin', 'change it to 9')).text).not.toMatch(/code|pin/i);
});
