import { setTimeout as sleep } from 'node:timers/promises';
import { pino } from 'pino';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { compileConfig } from '../../src/config-repo/compile/compile-config.ts';
import { parseRows } from '../../src/config-repo/rows/parse-rows.ts';
import { replayAll } from '../../src/authoring/replay/replay.ts';
import { joinCode } from '../../src/connectors/tools/load-code.ts';
import { conversationAt, http, LOAN_TURNS } from '../support/conversation.ts';
import { startStack, type Stack } from '../support/stack.ts';
import { ADMIN, APP, asUser, inSeconds, KEYS } from '../support/tokens.ts';
import { until } from '../support/until.ts';

const logged: string[] = [];
let stack: Stack, url: string, api: string, ann: object, bob: object;
beforeAll(async () => {
  stack = await startStack({ log: pino({ level: 'trace' }, { write: (line) => void logged.push(line) }) });
  url = await stack.addGateway({ keys: KEYS, rateLimits: { user: 0 } });
  api = `${url}/api/v1/conversation`;
  [ann, bob] = await Promise.all([asUser('ann', { tier: 'gold' }), asUser('bob')]);
});
afterAll(() => stack.stop());

const hi = { messageId: 'first', message: 'Hi' };
const callers = async (id: string) =>
  (
    await stack.database.query<any>('select message from ce_inbox where conversation_id = $1 order by turn', [
      id,
    ])
  ).map(({ message }) => message.caller);
const mint = async (conversationId: string, headers: object, more = {}, at = api) =>
  (await http(`${at}/stream-token`, { conversationId, ...more }, headers)).body;
const erase = (id: string) =>
  stack.database.query('delete from ce_conversation where conversation_id = $1', [id]);
async function apply(chat, headers: object, more = {}) {
  const replies = [];
  for (const message of [LOAN_TURNS[1], LOAN_TURNS[2], LOAN_TURNS[4]])
    replies.push((await chat.post({ message, ...more }, headers)).body);
  return replies;
}
async function follow(chat, headers: object, query = '') {
  const stream = await chat.listen(headers, query);
  onTestFinished(stream.close);
  return stream;
}

describe('a conversation', () => {
  it('goes to exactly one of two users who begin it at once', async () => {
    for (let round = 0; round < 10; round++) {
      const chat = conversationAt(url);
      const second = { ...hi, messageId: round % 2 ? 'first' : 'second' };
      const answers = await Promise.all([chat.post(hi, ann), chat.post(second, bob)]);
      expect(answers.map(({ status }) => status).sort()).toEqual([200, 403]);
      expect(await callers(chat.id)).toMatchObject([{ id: answers[0].status === 200 ? 'ann' : 'bob' }]);
    }
  });

  it("gives a stranger one answer, whatever they send, and whether it is a user's or an app's", async () => {
    const [owned, apps] = [conversationAt(url), conversationAt(url)];
    await Promise.all([owned.post(hi, ann), apps.post(hi, APP)]);
    for (const chat of [owned, apps]) {
      const answers = await Promise.all([
        ...[hi, { ...hi, message: 'Other' }, { message: 'Hi' }].map((fields) => chat.post(fields, bob)),
        ...[`${chat.id}/message/first`, `${chat.id}/message/none`, `history/${chat.id}`].map((path) =>
          http(`${api}/${path}`, undefined, bob),
        ),
      ]);
      for (const { status, body } of answers)
        expect([status, body]).toEqual([
          403,
          { errorCode: 'FORBIDDEN', message: 'This conversation is not yours.' },
        ]);
      expect(await callers(chat.id)).toHaveLength(1);
    }
  });

  it('takes a resend under a refreshed token as the same message', async () => {
    const chat = conversationAt(url);
    const first = await chat.post(hi, ann);
    const refreshed = await asUser('ann', { tier: 'silver', exp: inSeconds(900) });
    expect(await chat.post(hi, refreshed)).toMatchObject({ status: 200, body: first.body });
    expect((await chat.post({ ...hi, message: 'Other' }, refreshed)).status).toBe(409);
  });

  it("stores the token's claims, which no field of the request can change", async () => {
    const chat = conversationAt(url);
    const forged = { id: 'bob', claims: { tier: 'staff' } };
    for (const fields of [{ customer: forged }, { sentAt: new Date().toISOString() }])
      expect((await chat.post({ ...hi, ...fields }, ann)).status).toBe(403);
    await chat.post({ ...hi, caller: forged, claims: forged.claims, inputParams: { caller: forged } }, ann);
    expect(await callers(chat.id)).toEqual([
      { id: 'ann', claims: { sub: 'ann', tier: 'gold', exp: expect.any(Number) } },
    ]);
  });

  it('belongs to the customer whom an app names, and then takes messages only in their name', async () => {
    const chat = conversationAt(url);
    const customer = { id: 'ann', claims: { via: 'sms' } };
    await chat.post({ message: 'Hi' }, APP);
    expect((await chat.post({ ...hi, customer }, APP)).status).toBe(200);
    expect((await chat.post({ message: 'Hi' }, ann)).status).toBe(200);
    for (const [fields, cause] of [
      [{ ...hi, customer: { id: 'bob' } }, 'another customer'],
      [{ message: 'Hi', customer: { id: 'bob' } }, 'another customer'],
      [{ message: 'Hi' }, 'Name them'],
    ] as any) {
      expect(await chat.post(fields, APP)).toMatchObject({
        status: 403,
        body: { message: expect.stringContaining(cause) },
      });
    }
    for (const bad of [{}, { id: '' }, { id: 'a', claim: {} }, 'ann'])
      expect((await chat.post({ message: 'Hi', customer: bad }, APP)).status).toBe(400);

    await stack.signal(chat.id, { messageId: 'wrong', message: 'Hi', customer: { id: 'bob' } });
    await stack.signal(chat.id, { messageId: 'right', message: 'Hi', customer: { id: 'ann' } });
    await stack.conversation(chat.id).replyTo('right');
    expect((await stack.status(chat.id)).rejected).toMatchObject([
      { messageId: 'wrong', errorCode: 'FORBIDDEN' },
    ]);
    expect(await callers(chat.id)).toEqual([
      undefined,
      customer,
      expect.objectContaining({ id: 'ann' }),
      { id: 'ann', claims: {} },
    ]);
  });
});

describe('what a user sees', () => {
  it('is replies, slots and progress', async () => {
    const chat = conversationAt(url);
    const stream = await follow(chat, ann);
    const replies = await apply(chat, ann);
    const last = replies[2];
    expect(last).toMatchObject({
      state: 'COMPLETED',
      payload: { value: expect.stringContaining('submitted') },
    });
    expect(JSON.parse(last.context)).toEqual({
      intent: 'LOAN_APPLICATION',
      state: 'COMPLETED',
      missing_fields: [],
      interaction_mode: 'FINAL',
      interaction_contract: expect.any(Object),
      customerId: '1234',
      requestedAmount: 35000,
      tenureMonths: 24,
    });
    expect((await http(`${api}/${chat.id}/message/${last.messageId}`, undefined, ann)).body).toEqual(last);

    const operator = { conversationId: chat.id, text: 'Hello from the desk' };
    await http(`${url}/api/v1/admin/handoffs/reply`, operator, { ...ADMIN, 'turnkeep-operator': 'staff-77' });
    expect((await stream.hears('EVENT_REPLY')).data.payload).toMatchObject({
      from: 'operator',
      waitingFor: 'operator',
      payload: { value: operator.text },
    });
    expect(new Set(stream.events.map(({ event }) => event))).toEqual(
      new Set(['CONNECTED', 'VERBOSE', 'EVENT_REPLY']),
    );
    expect(stream.named('VERBOSE')[0].data.verbose).toEqual({
      eventType: 'VERBOSE_PROGRESS',
      level: 'INFO',
      text: expect.any(String),
      message: expect.any(String),
      errorMessage: null,
      metadata: { severity: 'INFO', theme: 'progress', icon: 'spark' },
    });

    const history = (await http(`${api}/history/${chat.id}`, undefined, ann)).body;
    expect(history.at(-1)).toMatchObject({ turn: 4, event: 'operator', reply: { from: 'operator' } });
    const internal = /flagged|creditRating|loan\.credit|variables|staff-77/;
    expect(JSON.stringify([replies, history, stream.events])).not.toMatch(internal);
    expect(JSON.stringify(await stack.conversation(chat.id).audit())).toContain('flagged');
  });

  it("is less than an app's, whose context has the tools' results", async () => {
    const { context } = (await apply(conversationAt(url), APP))[2];
    expect(JSON.parse(context).mcp.observations[1]).toEqual({
      toolCode: 'loan.credit.fraud.check',
      json: '{"flagged":false}',
    });
  });

  it('leaves out why a turn failed', async () => {
    await stack.database.query(
      `alter table ce_conversation_history add constraint refuses check (user_input <> 'Hello')`,
    );
    onTestFinished(
      () => stack.database.query('alter table ce_conversation_history drop constraint refuses') as any,
    );
    const failure = async (headers) => (await conversationAt(url).post({ message: 'Hello' }, headers)).body;
    expect(await failure(APP)).toMatchObject({ success: false, message: expect.any(String) });
    expect(await failure(ann)).toMatchObject({
      success: false,
      errorCode: 'CONVERSATION_PERSIST_FAILED',
      message: null,
    });
  });
});

describe('a rule', () => {
  const declineIf = (test: string) =>
    stack.publish((rows) =>
      rows.ce_rule.push({
        rule_id: 9999,
        phase: 'POST_AGENT_INTENT',
        intent_code: 'LOAN_APPLICATION',
        state_code: 'ANY',
        rule_type: 'JSON_PATH',
        match_pattern: `$[?(${test})]`,
        action: 'SET_STATE',
        action_value: 'DECLINED',
        priority: 9999,
      }),
    );
  const opening = { message: LOAN_TURNS[1], inputParams: { staff: true, claims: { tier: 'gold' } } };
  const stateFor = async (headers, chat = conversationAt(url)) =>
    (await chat.post(opening, headers)).body.state;
  afterAll(() => stack.publish());

  it("reads an app's inputParams, while a user's only fill slots", async () => {
    await declineIf('@.inputParams.staff == true');
    const chat = conversationAt(url);
    expect([await stateFor(APP), await stateFor(ann, chat)]).toEqual(['DECLINED', 'ELIGIBILITY_GATE']);
    const form = { customerId: '1234', requestedAmount: 35000, tenureMonths: 24 };
    expect((await chat.post({ message: '', inputParams: form }, ann)).body.state).toBe('CONFIRMATION');
  });

  it("reads the token's claims, in a replay too", async () => {
    const { version } = await declineIf("@.claims.tier == 'gold'");
    const chat = conversationAt(url);
    expect([await stateFor(ann, chat), await stateFor(bob)]).toEqual(['DECLINED', 'ELIGIBILITY_GATE']);

    const reader: any = async (name, body) =>
      (await http(`${url}/api/v1/admin/replay/${name}`, body, ADMIN)).body;
    const config = compileConfig(parseRows(await reader('version', { version })), version);
    const { extensions } = joinCode([]);
    expect((await replayAll(reader, [chat.id], { config, extensions }).next()).value).toEqual({
      conversationId: chat.id,
      turns: 1,
      changes: [],
    });
  });
});

describe('a stream', () => {
  it('that was opened early shows nothing once somebody else begins the conversation', async () => {
    const chat = conversationAt(url);
    const [bobs, apps] = await Promise.all([mint(chat.id, bob), mint(chat.id, APP)]);
    const strangers = [
      await follow(chat, bob),
      await follow(chat, {}, `?token=${bobs.token}`),
      await follow(chat, {}, `?token=${apps.token}`),
    ];
    const owner = await follow(
      chat,
      {},
      `?token=${(await mint(chat.id, APP, { customer: { id: 'ann' } })).token}`,
    );
    await apply(chat, ann);
    await owner.hears('VERBOSE', 2);
    strangers.push(
      await follow(chat, {}, `?token=${bobs.token}&after=0`),
      await follow(chat, {}, `?token=${bobs.token}`),
    );
    await sleep(200);
    for (const { events } of strangers) expect(events).toMatchObject([{ event: 'CONNECTED', id: '0' }]);
  });

  it('shows nothing of whoever has the id after an erase', async () => {
    const chat = conversationAt(url);
    await chat.post(hi, ann);
    const former = [
      await follow(chat, ann),
      await follow(chat, {}, `?token=${(await mint(chat.id, APP)).token}`),
    ];
    await erase(chat.id);
    const owner = await follow(chat, bob);
    await apply(chat, bob);
    await owner.hears('VERBOSE', 2);
    await sleep(200);
    for (const { events } of former) expect(events).toMatchObject([{ event: 'CONNECTED' }]);
  });

  it('takes a token from any gateway, for its one conversation, and logs none', async () => {
    const chat = conversationAt(await stack.addGateway({ keys: KEYS }));
    await chat.post(hi, ann);
    const [own, full] = await Promise.all([mint(chat.id, ann), mint(chat.id, ADMIN, { view: 'full' })]);
    await (await follow(chat, {}, `?token=${full.token}&after=0`)).hears('USER_INPUT');
    await follow(chat, {}, `?token=${own.token}`);
    expect(await mint(chat.id, ann, { view: 'full' })).toMatchObject({ errorCode: 'FORBIDDEN' });
    expect(await mint(chat.id, APP, { customer: { id: 'bob' } })).toMatchObject({ errorCode: 'FORBIDDEN' });
    expect((await http(`${api}/stream/another?token=${own.token}`)).status).toBe(403);
    expect((await http(`${api}/stream/${chat.id}?token=${own.token}&after=x`)).status).toBe(400);
    expect((await http(`${api}/stream/${chat.id}?token=${own.token.slice(0, -3)}`)).status).toBe(401);
    expect(logged.join()).not.toContain(own.token.slice(40, -3));
  });

  it('ends when its credential does, and resumes under a new one with nothing lost', async () => {
    const brief = `${await stack.addGateway({ keys: KEYS, streamTokenMs: 1500 })}/api/v1/conversation`;
    const chat = conversationAt(url);
    const exp = inSeconds(3);
    const fading = await asUser('ann', { exp });
    expect((await mint(chat.id, fading)).expiresAt).toBe(new Date(exp * 1000).toISOString());
    const { token } = await mint(chat.id, ann, {}, brief);
    const streams = await Promise.all([follow(chat, {}, `?token=${token}`), follow(chat, fading)]);
    for (const stream of streams) {
      expect(await stream.ended).toBe('cleanly');
      expect(stream.events.map(({ event }) => event)).toEqual(['CONNECTED', 'EXPIRED']);
    }
    expect((await http(`${api}/stream/${chat.id}?token=${token}`)).body.message).toContain('expired');

    const throughout = await follow(chat, await asUser('ann', { exp: inSeconds(10 ** 8) }));
    await apply(chat, ann);
    const resumed = await follow(
      chat,
      {},
      `?token=${(await mint(chat.id, ann)).token}&after=${streams[0].events[0].id}`,
    );
    expect(await resumed.hears('VERBOSE')).toEqual(await throughout.hears('VERBOSE'));
  });

  it('is one of at most 20 for a user', async () => {
    const [chat, cleo] = [conversationAt(url), await asUser('cleo')];
    const streams = await Promise.all(Array.from({ length: 20 }, () => follow(chat, cleo)));
    await expect(chat.listen(cleo)).rejects.toThrow('429');
    streams[0].close();
    await until(() => follow(chat, cleo).catch(() => undefined));
  });
});
