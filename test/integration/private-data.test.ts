import { execFile } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { findTemporalCli } from '../../src/cli/dev/temporal-cli.ts';
import { turnkeep } from '../support/cli.ts';
import { http } from '../support/conversation.ts';
import { writePack } from '../support/in-memory.ts';
import { hasDatabaseServer } from '../support/postgres.ts';
import { CARD, ENROLMENT, TRACES } from '../support/private-pack.ts';
import { startPrivateDeployment } from '../support/private-deployment.ts';
import { until } from '../support/until.ts';

/** Ids and timestamps are random digits, so a search of whole tables takes the values in full. */
const VALUES = /4929.?1736|1974-03|March (9, )?1974|83,?250\.5|rtlich/i;

it.skipIf(!hasDatabaseServer)(
  'keeps a card number that nothing asked for out of every table, history and log',
  async () => {
    const site = await startPrivateDeployment({}, { marked: false });
    onTestFinished(site.stop);
    const chat = site.conversation();
    const { payload } = await chat.say('erm, is 5555 5555 5555 4444 any good to you?');
    await chat.say('and what about 5555555555554444 then');
    const traces = /5555.?5555/;

    expect(payload.value).toContain('I have not kept that card number');
    expect(await site.tablesMatching(/any good to you/)).toEqual(
      expect.arrayContaining(['ce_inbox', 'ce_audit']),
    );
    expect(await site.tablesMatching(traces)).toEqual([]);
    const history = await site.temporal.workflow.getHandle(chat.id).fetchHistory();
    const signals = history.events.flatMap(
      (event) => event.workflowExecutionSignaledEventAttributes?.input.payloads ?? [],
    );
    expect(signals.map(({ data }) => JSON.parse(Buffer.from(data).toString()).message)).toEqual([
      'erm, is [redacted] any good to you?',
      'and what about [redacted] then',
    ]);
    expect(site.logs()).not.toMatch(traces);
  },
);

describe.skipIf(!hasDatabaseServer)('private data', () => {
  let site;
  beforeAll(async () => {
    site = await startPrivateDeployment({ TURNKEEP_ENCRYPTION_KEYS: randomBytes(32).toString('base64') });
  });
  afterAll(() => site?.stop());

  /** It meets the model, a tool that fails and quotes the card, a rating, and three Temporal runs. */
  async function enrol(on) {
    const chat = on.conversation();
    const stream = await chat.listen({ authorization: 'Bearer admin-key' });
    const workflow = on.temporal.workflow;
    const start = { workflowId: chat.id, taskQueue: on.env.TURNKEEP_TASK_QUEUE, args: [{ turnsPerRun: 2 }] };
    const { firstExecutionRunId } = await workflow.start('conversation', start);
    await chat.say(ENROLMENT[0]);
    await chat.say('erm 4929 1736 and then some');
    on.cards.fails = true;
    await chat.say(CARD);
    on.cards.fails = false;
    await chat.say('retry');
    await until(async () => (await workflow.getHandle(chat.id).describe()).runId !== firstExecutionRunId);
    await workflow.getHandle(chat.id).terminate();
    let reply;
    for (const text of ENROLMENT.slice(2)) reply = await chat.say(text);
    await stream.hears('ENGINE_RETURN', ENROLMENT.length + 2);
    stream.close();
    await on.call('conversation/feedback', { conversationId: chat.id, feedbackType: 'THUMBS_UP' });
    return { id: chat.id, reply, stream };
  }

  it('is in no audit row, log, stream, trace or raw history, and after an erase in no table', async () => {
    const { id, reply, stream } = await enrol(site);
    const runs = await site.rawHistories(id, 3);
    const trace = await site.call(`conversation/audit/${id}/trace`);

    expect(reply.payload.value).toBe(`Enrolled ${CARD}.`);
    expect(site.cards.enrolled.at(-1)).toMatchObject({ pan: CARD, born: '1974-03-09', salary: 83250.5 });
    expect(runs.join()).toContain('Encoded failure');
    expect(site.logs()).toContain(id);
    for (const record of [runs, site.logs(), stream.events, trace.body])
      expect(JSON.stringify(record)).not.toMatch(VALUES);
    expect(await site.tablesMatching(VALUES)).toEqual([
      'ce_conversation',
      'ce_conversation_history',
      'ce_effect',
      'ce_inbox',
      'ce_mcp_user_feedback',
    ]);
    expect(await site.tablesMatching(new RegExp(id))).toEqual(
      expect.arrayContaining(['ce_audit', 'ce_llm_call_log']),
    );

    const erased = await site.call(`admin/conversations/${id}/erase`, {});
    expect(erased.body).toMatchObject({ found: true, runs: runs.length, abandonedWrites: [] });
    expect(await site.tablesMatching(VALUES)).toEqual([]);
    expect(await site.tablesMatching(new RegExp(id))).toEqual(['ce_admin_action']);
    await until(async () => !(await site.call(`admin/conversations/${id}/erase`, {})).body.found);
    await until(async () => (await site.rawHistories(id, 0)).length === 0);
    expect((await site.call(`admin/conversations/${id}/export`)).status).toBe(404);
  });

  it('is found by the same searches where there is no key and no mark', async () => {
    const plain = await startPrivateDeployment({}, { marked: false });
    try {
      const { id, stream } = await enrol(plain);

      expect((await plain.rawHistories(id, 3)).join()).toMatch(VALUES);
      expect(JSON.stringify(stream.events)).toMatch(VALUES);
      expect(await plain.tablesMatching(VALUES)).toEqual(
        expect.arrayContaining(['ce_audit', 'ce_llm_call_log']),
      );
      expect((await plain.call('admin/codec/decode', { payloads: [] })).status).toBe(404);
    } finally {
      await plain.stop();
    }
  });

  it('shows progress while a tool runs, audits the words at the commit, and stores each row once', async () => {
    const chat = site.conversation();
    const release = site.cards.hold();
    const answer = chat.say(`enrol ${CARD}`);
    const rows = () =>
      site.database.query('select * from ce_audit where conversation_id = $1 order by 1', [chat.id]);
    const during = await until(async () => (await rows()).length > 0 && (await rows()));
    release();
    await answer;
    const after = await rows();
    const texts = (stage) =>
      after.filter((row) => row.stage === stage).map(({ payload_json }) => payload_json.text);

    expect(during.map(({ stage }) => stage)).toEqual(['VERBOSE', 'VERBOSE']);
    expect(texts('VERBOSE')).toEqual([
      'Heard enrol [private]',
      expect.stringMatching(/^Checking .*\[private]/),
    ]);
    expect(texts('USER_INPUT')).toEqual(['enrol [private]']);
    const { steps } = (await site.call(`conversation/audit/${chat.id}/trace`)).body;
    expect(steps.find(({ step }) => step === 'AuditUserInputStep').stages).toContainEqual(
      expect.objectContaining({ stage: 'USER_INPUT' }),
    );
  });

  it('is exported whole and readable, by the route and by the command', async () => {
    const { id } = await enrol(site);
    await site.rawHistories(id, 3);
    const { body } = await site.call(`admin/conversations/${id}/export`);
    const file = join(writePack({}), 'export.json');
    const exported = await turnkeep(['conversation', 'export', id, '--out', file], site.env).ended;
    const counted = 'select count(*)::int as rows from ce_audit where conversation_id = $1';

    expect(Object.keys(body.tables)).toEqual(expect.arrayContaining(await site.tablesWithConversation()));
    expect(body.tables.ce_audit).toHaveLength((await site.database.query(counted, [id]))[0].rows);
    expect(body.tables.ce_audit.length).toBeGreaterThan(200);
    expect(body.tables.ce_inbox.map(({ turn }) => turn)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
    expect(body.tables.ce_conversation[0]).not.toHaveProperty('nonce');
    expect(body.runs.length).toBeGreaterThanOrEqual(3);
    expect(JSON.stringify(body.runs[0])).toContain(`"message":"${ENROLMENT[0]}"`);
    expect(JSON.stringify(body.runs.at(-1))).toMatch(TRACES);
    expect(exported).toEqual({ code: 0, output: '' });
    expect(JSON.parse(await readFile(file, 'utf8')).tables).toEqual(body.tables);
    expect((await turnkeep(['conversation', 'erase', id], site.env).ended).output).toContain('is erased');
  });

  it("is shown by Temporal's CLI through the codec routes, to an admin alone", async () => {
    const id = randomUUID();
    const cli = await findTemporalCli(process.env);
    const temporal = (...args) =>
      promisify(execFile)(cli, ['workflow', ...args, '-w', id, '--address', site.env.TEMPORAL_ADDRESS]);
    const as = (key) => [
      '--codec-endpoint',
      `${site.url}/api/v1/admin/codec`,
      '--codec-auth',
      `Bearer ${key}`,
    ];
    const signal = (messageId, message, ...codec) =>
      temporal('signal', '--name', 'userTurn', '--input', JSON.stringify({ messageId, message }), ...codec);
    const chat = site.conversation(id);
    await chat.say('enrol');
    await signal('sealed', CARD, ...as('admin-key'));
    await signal('plain', 'say that again');
    await until(async () => (await site.call(`conversation/${id}/message/plain`)).body.turn === 3);

    expect((await site.rawHistories(id, 1)).join()).not.toContain(CARD);
    expect((await temporal('show', '--detailed', ...as('admin-key'))).stdout).toContain(CARD);
    expect((await temporal('show', '--detailed')).stdout).not.toContain(CARD);
    const decode = (body, key) =>
      http(`${site.url}/api/v1/admin/codec/decode`, body, { authorization: `Bearer ${key}` });
    const forged = { metadata: { encoding: btoa('binary/encrypted') }, data: 'AAAA' };
    expect((await decode({ payloads: [] }, 'app-key')).status).toBe(403);
    expect((await decode({ payloads: [forged] }, 'admin-key')).status).toBe(400);
  });

  describe('an erase', () => {
    it('stops a turn in flight, and leaves the id free for a new conversation', async () => {
      const chat = site.conversation();
      const release = site.cards.hold();
      await chat.leave(`enrol ${CARD}`);
      await until(() => site.cards.waiting > 0);
      const erasing = site.call(`admin/conversations/${chat.id}/erase`, {});
      await until(async () => !(await site.tablesMatching(new RegExp(chat.id))).includes('ce_inbox'));
      release();
      // As a gateway would that had accepted the message just before.
      await site.signaller.signal(chat.id, 'late', `enrol ${CARD}`);

      expect((await erasing).body).toMatchObject({ found: true, runs: 2 });
      expect(await site.tablesMatching(new RegExp(chat.id))).toEqual(['ce_admin_action']);
      expect(await chat.say('enrol')).toMatchObject({
        turn: 1,
        payload: { value: 'What is your card number?' },
      });
    });

    it('is refused while a write is open, and names the write when forced', async () => {
      const chat = site.conversation();
      for (const text of ENROLMENT.slice(0, -1)) await chat.say(text);
      const erase = (body) => site.call(`admin/conversations/${chat.id}/erase`, body);
      const release = site.cards.hold();
      site.cards.fails = true;
      const answer = chat.say('yes');
      await until(() => site.cards.waiting > 0);
      const during = await erase({});
      release();
      await answer;
      site.cards.fails = false;

      expect(during).toMatchObject({ status: 409, body: { message: expect.stringContaining('(started)') } });
      expect(await erase({})).toMatchObject({
        status: 409,
        body: { message: expect.stringContaining('(unknown)') },
      });
      expect((await erase({ force: true })).body.abandonedWrites).toMatchObject([{ status: 'unknown' }]);
      expect(await site.tablesMatching(new RegExp(chat.id))).toEqual(['ce_admin_action']);
    });

    it('reaches every table that has a conversation, however late a row comes', async () => {
      const cascading = await site.database.query(
        `select conrelid::regclass::text as name from pg_constraint
         where confrelid = 'ce_conversation'::regclass and confdeltype = 'c'`,
      );

      expect([...cascading.map(({ name }) => name), 'ce_conversation'].sort()).toEqual(
        await site.tablesWithConversation(),
      );
    });
  });
});
