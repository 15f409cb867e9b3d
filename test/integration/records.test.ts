import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { migrate } from '../../src/store/connection/migrate.ts';
import { http, LOAN_TURNS, pages } from '../support/conversation.ts';
import { startStack, type Stack } from '../support/stack.ts';

let stack: Stack, api: string, chat, replies, trail;
const rate = (fields: object) =>
  http(`${api}/feedback`, { conversationId: chat.id, feedbackType: 'THUMBS_UP', ...fields });

beforeAll(async () => {
  stack = await startStack();
  api = `${stack.url}/api/v1/conversation`;
  chat = stack.conversation();
  const neighbour = stack.conversation();
  replies = [];
  for (const [index, message] of LOAN_TURNS.entries()) {
    replies.push(await chat.say(message, { messageId: `m${index + 1}` }));
    await Promise.all([neighbour.say('Hi'), rate({})]);
  }
  trail = await chat.audit();
});
afterAll(() => stack.stop());

describe('the audit trail', () => {
  it('gives every row once, in one order, whichever way it is paged', async () => {
    const ids = trail.map(({ auditId }) => auditId);
    expect(ids).toEqual([...new Set<number>(ids)].sort((a, b) => a - b));
    for (const limit of [7, trail.length - 1, trail.length]) {
      const forwards = await pages(`${api}/audit/${chat.id}?after=0&limit=${limit}`, 'next');
      const backwards = await pages(`${api}/audit/${chat.id}?limit=${limit}`, 'prev');
      expect([forwards.flat(), backwards.toReversed().flat()]).toEqual([trail, trail]);
      expect(forwards).toHaveLength(Math.ceil(trail.length / limit));
    }
  });

  it('gives the newest rows to a client that never pages, and goes on recording', async () => {
    const long = stack.conversation();
    await long.say('Hi');
    await stack.database.query(
      `insert into ce_audit (conversation_id, turn, stage, payload_json) select $1, 1, 'OLD', '{}' from generate_series(1, 1200)`,
      [long.id],
    );
    await long.say('Hi');
    const { body, headers } = await http(`${api}/audit/${long.id}`);

    expect(body).toHaveLength(1000);
    expect(body.at(-1)).toMatchObject({ turn: 2, stage: 'ENGINE_RETURN' });
    expect(headers.get('link')).toBe(`<?before=${body[0].auditId}>; rel="prev"`);
  });

  it.each([1, 2, 5, 6])('gives turn %i alone, as rows and as a trace', async (turn) => {
    const wanted = trail.filter((row) => row.turn === turn);
    const { steps, stages } = (await http(`${api}/audit/${chat.id}/trace?turn=${turn}`)).body;

    expect((await pages(`${api}/audit/${chat.id}?turn=${turn}&after=0&limit=5`, 'next')).flat()).toEqual(
      wanted,
    );
    expect(stages.map(({ auditId }) => auditId)).toEqual(wanted.map(({ auditId }) => auditId));
    expect(steps.flatMap((step) => step.stages)).toEqual(stages);
  });

  it('pages the trace by turn, and loses no row between pages', async () => {
    const traces = (await pages(`${api}/audit/${chat.id}/trace?limit=2`, 'prev')).toReversed();
    expect(traces.map(({ steps }) => [...new Set(steps.map(({ turn }) => turn))])).toEqual([
      [1],
      [2, 3],
      [4, 5],
    ]);
    expect(traces.flatMap(({ stages }) => stages.map(({ auditId }) => auditId))).toEqual(
      trail.map(({ auditId }) => auditId),
    );
  });

  it.each(['limit=0', 'limit=1001', 'after=-1', 'before=x', 'turn=1.5'])(
    'refuses %s by name',
    async (query) => {
      expect(await http(`${api}/audit/${chat.id}?${query}`)).toMatchObject({
        status: 400,
        body: { message: expect.stringContaining(`${query.split('=')[0]} must be a whole number`) },
      });
    },
  );
});

it('keeps every row when the database is migrated again', async () => {
  await migrate(stack.database);
  expect(await chat.audit()).toEqual(trail);
});

describe('history', () => {
  it('has each message with the reply that was shown', async () => {
    const history = await chat.history();
    expect(history.map(({ message, reply }) => [message, reply.payload])).toEqual(
      LOAN_TURNS.map((message, index) => [message, replies[index].payload]),
    );
    expect((await pages(`${api}/history/${chat.id}?after=0&limit=2`, 'next')).flat()).toEqual(history);
    expect(await stack.conversation().history()).toEqual([]);
  });

  it('has a message that still waits', async () => {
    const waiting = stack.conversation();
    await waiting.reachConfirmation();
    const debt = stack.bank.hold('debt');
    const messageId = await waiting.leave('yes');
    expect((await waiting.history()).at(-1)).toMatchObject({
      turn: 3,
      messageId,
      reply: null,
      answeredAt: null,
    });
    debt.release();
    await waiting.replyTo(messageId);
  });
});

describe('feedback', () => {
  it('is stored against the turn that it rates, however that is named', async () => {
    const cases = [
      [{ turn: 1 }, 1],
      [{ messageId: 'm2' }, 2],
      [{ messageId: crypto.randomUUID(), assistantResponse: replies[2].payload.value }, 3],
      [{}, 5],
    ] as const;
    for (const [naming, turn] of cases) {
      const { body } = await rate({ ...naming, feedbackType: 'thumbs_down', metadata: { comment: 'Slow' } });
      const [row] = await stack.database.query('select * from ce_mcp_user_feedback where feedback_id = $1', [
        body.feedbackId,
      ]);
      expect(body).toMatchObject({ success: true, turn });
      expect(row).toMatchObject({
        feedback_type: 'THUMBS_DOWN',
        state_code: replies[turn - 1].state,
        user_query: LOAN_TURNS[turn - 1],
        assistant_response: replies[turn - 1].payload.value,
        metadata_json: { comment: 'Slow' },
      });
      expect((await chat.audit()).at(-1)).toMatchObject({
        stage: 'MCP_USER_FEEDBACK',
        payloadJson: expect.stringContaining(`"feedbackId":${body.feedbackId}`),
      });
    }
  });

  it.each([
    [{ feedbackType: 'MEH' }, 400, /THUMBS_UP or THUMBS_DOWN/],
    [{ metadata: { comment: 'a\0' } }, 400, /NUL/],
    [{ conversationId: 'nobody' }, 404, /no such reply/],
    [{ turn: 9 }, 404, /no such reply/],
  ])('is refused with its cause: %j', async (fields, status, cause) => {
    expect(await rate(fields)).toMatchObject({ status, body: { message: expect.stringMatching(cause) } });
  });
});

describe('the configuration cache', () => {
  const refresh = (headers = {}) => fetch(`${stack.url}/api/v1/cache/refresh`, { method: 'POST', headers });
  const analyze = async () => (await http(`${stack.url}/api/v1/cache/analyze?warmup=true`)).body;
  const edited = ({ staticCaches }) =>
    Object.keys(staticCaches).filter((table) => staticCaches[table].edited);
  const greeting = async (on = stack.conversation()) => (await on.say('Hi')).payload.value;
  const setGreeting = (text) =>
    stack.database.query('update ce_response set exact_text = $1 where response_id = 1', [text]);

  it('refuses bad rows with their findings, and keeps the active version', async () => {
    expect(edited(await analyze())).toEqual([]);
    await setGreeting('{{');
    const refused = await refresh();
    const findings = [{ table: 'ce_response', row: 1 }];

    expect([refused.status, await refused.json()]).toMatchObject([
      422,
      { errorCode: 'CONFIG_INVALID', findings },
    ]);
    expect(await analyze()).toMatchObject({ activeVersion: 1, findings });
    expect(await greeting()).toBe(replies[0].payload.value);
  });

  it('puts edited rows, rules and settings in force, for every gateway', async () => {
    await setGreeting('Welcome.');
    await stack.database.query(
      `insert into ce_config (config_type, config_key, config_value) values ('convengine', 'audit.level', 'ALL')`,
    );
    await stack.database.query(
      `insert into ce_rule (intent_code, state_code, rule_type, match_pattern, action, action_value)
       values ('ANY', 'ANY', 'REGEX', '^Hi$', 'SET_INPUT_PARAM', '{"greeted":true}')`,
    );
    expect(edited(await analyze())).toEqual(['ce_response', 'ce_rule', 'ce_config']);
    const other = await stack.addGateway();

    expect(await (await fetch(`${other}/api/v1/cache/refresh`, { method: 'POST' })).text()).toBe(
      'Published version 2.',
    );
    const next = stack.conversation();
    expect(await greeting(next)).toBe('Welcome.');
    expect((await next.audit()).map(({ stage }) => stage)).toEqual(
      expect.arrayContaining(['STEP_ENTER', 'SET_INPUT_PARAM']),
    );
    expect(edited(await analyze())).toEqual([]);
    expect(await (await refresh({ 'content-type': 'application/json' })).text()).toMatch(
      /^The tables match version 2/,
    );
  });
});
