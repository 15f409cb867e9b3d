import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { listOutcomes, settleOutcome } from '../../src/client/outcomes.ts';
import { openDatabase } from '../../src/store/connection/database.ts';
import { migrate } from '../../src/store/connection/migrate.ts';
import { turnkeep } from '../support/cli.ts';
import { http } from '../support/conversation.ts';
import { SUBMIT } from '../support/loan.ts';
import { canStartPostgres, startPostgres } from '../support/postgres.ts';
import { startStack, type Stack } from '../support/stack.ts';
import { until } from '../support/until.ts';

describe.skipIf(!canStartPostgres).each(['once', 'idempotent'])(
  'after a restore and its hold, a `%s` write',
  (safety) => {
    const NAMES = ['accepted', 'edited', 'failed', 'untouched', 'cancelling', 'idle'] as const;
    let server,
      stack: Stack,
      chats: Record<(typeof NAMES)[number], ReturnType<Stack['conversation']>>,
      printed: string;
    const submits = () => stack.bank.calls.filter(({ method }) => method === 'POST');
    const text = async (reply: Promise<any>) => (await reply).payload.value;

    async function settle({ id }, outcome, result?) {
      const [write] = await listOutcomes(stack.database, { conversationId: id });
      expect(write).toMatchObject({ tool: SUBMIT, error: { code: 'HELD_AFTER_RESTORE' } });
      const { turn } = await settleOutcome(stack.database, { ...write, outcome, result });
      const told = async () => (await stack.conversation(id).history()).find((entry) => entry.turn === turn);
      return (await until(told)).reply;
    }

    beforeAll(async () => {
      server = await startPostgres();
      const database = await openDatabase(server.url);
      await migrate(database);
      stack = await startStack({ database });
      await stack.publish(
        (rows) => (rows.ce_mcp_tool.find(({ tool_code }) => tool_code === SUBMIT).safety = safety),
      );
      chats = Object.fromEntries(NAMES.map((name) => [name, stack.conversation()])) as any;
      const { accepted, edited, failed, idle } = chats;
      await Promise.all(
        NAMES.map((name) => (name === 'idle' ? idle.say('Hi') : chats[name].reachConfirmation())),
      );
      stack.bank.fail('applications', 429, 4);
      expect(await text(failed.say('yes'))).toContain('try again');
      await stack.stopWorker();
      await accepted.leave('yes', { messageId: 'yes' });
      await server.backUp();

      await stack.startWorker();
      await edited.say('Change amount to 900000');
      for (const reply of [accepted.replyTo('yes'), failed.say('try again')])
        expect((await reply).state).toBe('COMPLETED');
      await stack.stopWorker();
      await server.restore();
      printed = (await turnkeep(['restore', 'hold'], { DATABASE_URL: server.url }).ended).output;
      stack.bank.forget();
      await stack.startWorker();
    });
    afterAll(() => stack.stop().then(server.remove));

    it('is not made again by a yes that the backup had accepted, and goes on with what the operator found', async () => {
      const { accepted } = chats;
      expect(printed).toContain('Conversations held: 5. Of those, with an open turn: 1.');
      expect(await text(accepted.replyTo('yes'))).toContain("I don't know yet");
      expect(await text(accepted.say('try again'))).toContain("I don't know yet");

      const reply = await settle(accepted, 'succeeded', { applicationId: 'APP-FOUND', status: 'SUBMITTED' });
      expect([reply.payload.value, submits()]).toEqual([expect.stringContaining('APP-FOUND'), []]);
    });

    it('is not made again by a retry of what the backup knows as failed', async () => {
      await chats.failed.say('try again');
      expect(await text(chats.failed.say('try again'))).toContain("I don't know yet");
      expect(submits()).toEqual([]);
    });

    it('is asked about again when the yes was meant for a question that is lost, and made once reviewed', async () => {
      const { edited } = chats;
      expect(await text(edited.say('yes', { inReplyTo: 3 }))).toMatch(/ask again.*requestedAmount 35000,/s);
      expect(await text(edited.say('yes'))).toContain("I don't know yet");
      expect(await text(settle(edited, 'failed'))).toContain('did not go through');

      expect((await edited.say('try again')).state).toBe('COMPLETED');
      expect(submits()).toHaveLength(1);
    });

    it("is not asked for by the signal of a lost message, which leaves its id to the app's resend", async () => {
      const chat = stack.conversation();
      await stack.signal(chat.id, {
        conversationId: chat.id,
        messageId: 'lost',
        message: 'Hi',
        accepted: true,
      });
      await until(async () => (await stack.status(chat.id)).rejected.length > 0);

      expect(await chat.say('Hi', { messageId: 'lost', inReplyTo: 0 })).toMatchObject({
        success: true,
        turn: 1,
      });
    });

    it('needs no review in a run that begins afterwards', async () => {
      await chats.cancelling.say('cancel');
      for (const chat of [chats.cancelling, chats.idle]) {
        await chat.reachConfirmation();
        expect((await chat.say('yes')).state).toBe('COMPLETED');
      }
    });

    it('needs none after the release, unless it was already waiting for one', async () => {
      expect((await http(`${stack.url}/api/v1/admin/restore/release`, {})).body).toEqual({
        released: 1,
        kept: 1,
      });
      expect((await chats.untouched.say('yes')).state).toBe('COMPLETED');
      expect(await text(chats.failed.say('try again'))).toContain("I don't know yet");
    });
  },
);
