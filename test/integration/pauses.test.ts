import { describe, expect, it, onTestFinished } from 'vitest';
import { startDatabaseProxy } from '../../bench/chaos/database-proxy.ts';
import { loadPacks } from '../../src/config-repo/packs/load-packs.ts';
import { conversationAt, http } from '../support/conversation.ts';
import { turnkeep } from '../support/cli.ts';
import { deploy } from '../support/deployment.ts';
import { SUBMIT } from '../support/loan.ts';
import { hasDatabaseServer, sharedDatabase } from '../support/postgres.ts';
import { until } from '../support/until.ts';

/** One worker, behind a proxy, and a conversation at the confirmation of a `once` write. */
async function confirming(submit: object) {
  const database = await sharedDatabase();
  const proxy = await startDatabaseProxy(database.url);
  const site = await deploy(database.url);
  onTestFinished(async () => {
    await site.stop();
    proxy.close();
    await database.remove();
  });
  const admin = (path: string, body?: object) => http(`${site.url}/api/v1/admin/${path}`, body);
  const { rows } = await loadPacks(['seeds/loan']);
  Object.assign(
    rows.ce_mcp_tool.find(({ tool_code }) => tool_code === SUBMIT),
    { safety: 'once', ...submit },
  );
  await admin('config/apply', { rows });
  const first = await site.startWorker({ DATABASE_URL: proxy.url });
  const chat = conversationAt(site.url);
  await chat.reachConfirmation();
  return {
    site,
    first,
    chat,
    admin,
    cli: (...args: string[]) => turnkeep(args, { DATABASE_URL: database.url }).ended,
    submits: () => site.bank.calls.filter(({ method }) => method === 'POST'),
    pausedAtClaim: () =>
      new Promise((resolve) => proxy.atNextClaim('once', () => resolve(first.child.kill('SIGSTOP')))),
    async settleAsFailed() {
      const [{ writeKey }] = (await admin('outcomes')).body;
      return await admin('outcomes/settle', { conversationId: chat.id, writeKey, outcome: 'failed' });
    },
  };
}

describe.skipIf(!hasDatabaseServer)('a worker that is paused', () => {
  it('just after its claim holds off "failed" for its lease, and sends nothing when it resumes', async () => {
    const { site, first, chat, submits, pausedAtClaim, settleAsFailed } = await confirming({
      execution_timeout_ms: 20_000,
      retry_policy: { maxAttempts: 1 },
    });
    const paused = pausedAtClaim();
    const yes = await chat.leave('yes');
    await paused;
    await site.startWorker();
    expect((await chat.replyTo(yes)).payload.value).toContain("I don't know yet");

    expect(await settleAsFailed()).toMatchObject({ status: 409, body: { errorCode: 'MAY_STILL_BE_SENT' } });
    await until(async () => (await settleAsFailed()).status === 200);
    expect((await chat.say('try again')).state).toBe('COMPLETED');
    first.child.kill('SIGCONT');
    await first.prints(/LEASE_OVER/);
    await first.stop();
    expect(submits()).toHaveLength(1);
  });

  it('with its call on the way has that attempt recorded and shown, if it was written off', async () => {
    const { site, first, chat, admin, cli, submits, settleAsFailed } = await confirming({
      execution_timeout_ms: 3000,
    });
    const held = site.bank.hold('applications');
    const yes = await chat.leave('yes');
    await held.reached;
    first.child.kill('SIGSTOP');
    await site.startWorker();
    await chat.replyTo(yes);
    expect((await settleAsFailed()).status).toBe(200);
    expect((await chat.say('try again')).state).toBe('COMPLETED');
    held.release();
    first.child.kill('SIGCONT');

    const [stray] = await until(async () => {
      const { body } = await admin('outcomes/strays');
      return body.length > 0 && body;
    });
    expect(submits()).toHaveLength(2);
    expect(stray).toMatchObject({ conversationId: chat.id, tool: SUBMIT });
    await first.prints(/A write may have been made twice/);
    expect((await chat.audit()).map(({ stage }) => stage)).toContain('STRAY_ATTEMPT');
    expect(await (await fetch(`${site.url}/metrics`)).text()).toContain('waiting{kind="stray_attempt"} 1');
    expect((await cli('outcomes', 'list')).output).toContain('may have been made twice');
    expect((await cli('outcomes', 'strays')).output).toContain(stray.recordedResult.applicationId);
    expect((await cli('outcomes', 'dismiss', chat.id, stray.writeKey)).code).toBe(0);
    expect((await admin('outcomes/strays')).body).toEqual([]);
  });
});
