import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { openEmbeddedDatabase } from '../../src/store/connection/database.ts';
import { migrate } from '../../src/store/connection/migrate.ts';
import { http } from '../support/conversation.ts';
import { startStack, type Stack } from '../support/stack.ts';
import { until } from '../support/until.ts';

const FOLDER = 'test/fixtures/releases';

// Their workflows' histories are replayed in replay.test.ts.
describe.each(readdirSync(FOLDER))('the database of release %s', (release) => {
  let stack: Stack;
  beforeAll(async () => {
    const database = await openEmbeddedDatabase();
    await database.exec(`${readFileSync(`${FOLDER}/${release}/database.sql`, 'utf8')}; reset all`);
    await migrate(database);
    stack = await startStack({ packs: ['seeds/loan', 'test/packs/wire'], database, publish: false });
  }, 60_000);
  afterAll(async () => {
    // The next release's conversations have the same ids.
    for (const file of readdirSync(`${FOLDER}/${release}/histories`))
      await stack.client.workflow
        .getHandle(file.replace('.json', ''))
        .terminate()
        .catch(() => {});
    await stack.stop();
  });

  const admin = async (path: string, body?: object) =>
    (await http(`${stack.url}/api/v1/admin/${path}`, body)).body;
  const unprompted = (id: string) =>
    until(
      async () => (await stack.conversation(id).history()).find(({ event }) => event)?.reply.payload.value,
    );

  it('gives the history, the audit trail, the versions and a stored reply', async () => {
    const chat = stack.conversation('completed');
    expect((await chat.history()).map(({ reply }) => reply.state).at(-1)).toBe('COMPLETED');
    expect((await chat.audit()).map(({ stage }) => stage)).toContain('MCP_FINAL_ANSWER');
    expect((await admin('config/versions')).versions).toHaveLength(3);
    expect(await chat.say('Looks good, go ahead.', { messageId: 'm5' })).toMatchObject({
      turn: 5,
      state: 'COMPLETED',
    });
    expect(await chat.say('Hi')).toMatchObject({ turn: 6, success: true });
  });

  it('finishes a turn that was open, without repeating its first call, and the message behind it', async () => {
    const chat = stack.conversation('mid-turn');
    expect(await chat.replyTo('m5')).toMatchObject({ success: true, state: 'COMPLETED' });
    expect(await chat.replyTo('m6')).toMatchObject({ success: true, turn: 6 });
    expect(stack.bank.steps()).toEqual(['fraud', 'debt', 'applications']);
  });

  it('takes the yes to an open confirmation', async () => {
    const chat = stack.conversation('confirming');
    // Left for longer than a day, the run first asks whether to go on.
    if ((await chat.say('yes')).state !== 'COMPLETED') await chat.say('yes').then(() => chat.say('yes'));
    expect(stack.bank.applications.map(({ requestedAmount }) => requestedAmount)).toEqual([350_000, 350_000]);
  });

  it('expires a confirmation whose time has come', async () => {
    expect(await unprompted('expiring')).toContain('has expired');
  }, 60_000);

  it('makes the write that waited for an approval', async () => {
    const [{ conversationId, approvalId }] = await admin('approvals');
    await admin('approvals/decide', { conversationId, approvalId, decision: 'approve' });
    expect(await unprompted('approval')).toContain('Wired, as W-1.');
  });

  it('goes on after a hand-off', async () => {
    await admin('handoffs/hand-back', { conversationId: 'handoff' });
    expect(await unprompted('handoff')).toContain('How much?');
  });
});
