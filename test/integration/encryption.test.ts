import { randomBytes, randomUUID } from 'node:crypto';
import { describe, expect, it, onTestFinished } from 'vitest';
import { encryptionFromEnv } from '../../src/client/encryption.ts';
import { Signaller, temporalSettings } from '../../src/client/temporal.ts';
import { testDatabase } from '../support/postgres.ts';
import { LOAN_TURNS } from '../support/conversation.ts';
import { startStack } from '../support/stack.ts';
import { until } from '../support/until.ts';

const [OLD, NEW] = [randomBytes(32).toString('base64'), randomBytes(32).toString('hex')];
const codecOf = (keys: string) => encryptionFromEnv({ TURNKEEP_ENCRYPTION_KEYS: keys }).payloadCodecs[0];
const payload = { metadata: { encoding: Buffer.from('json/plain') }, data: Buffer.from('"one\ntwo"') };

describe('the codec', () => {
  it('encrypts with the first key, decrypts with any, and passes a plain payload on', async () => {
    const [[before], [after], [again]] = await Promise.all(
      [OLD, `${NEW}, ${OLD}`, `${NEW}, ${OLD}`].map((keys) => codecOf(keys).encode([payload])),
    );

    expect(await codecOf(` ${NEW},\r\n${OLD} `).decode([before, after, payload])).toEqual([
      payload,
      payload,
      payload,
    ]);
    expect(again.data).not.toEqual(after.data);
    await expect(codecOf(OLD).decode([after])).rejects.toThrow(/needs the key with id "\w{12}"/);
  });

  it('refuses a payload that was changed or cut short', async () => {
    const [sealed] = await codecOf(OLD).encode([payload]);
    const changed = sealed.data.map((byte, index) => (index === 20 ? byte ^ 1 : byte));

    for (const data of [changed, sealed.data.subarray(0, 10), undefined])
      await expect(codecOf(OLD).decode([{ ...sealed, data }])).rejects.toThrow('changed or cut short');
  });

  it.each([
    ['hunter2', 1],
    [',', 1],
    [`${OLD},${randomBytes(16).toString('base64')}`, 2],
  ])('names a bad key by its place, and does not quote it', (keys, place) => {
    expect(() => temporalSettings({ TURNKEEP_ENCRYPTION_KEYS: keys })).toThrow(
      new Error(
        `Key ${place} of TURNKEEP_ENCRYPTION_KEYS is not 32 bytes in base64 or hex. Make one with "openssl rand -base64 32".`,
      ),
    );
  });
});

it('keeps a conversation through a first key and a rotation, and blocks while a key is missing', async () => {
  const database = await testDatabase();
  onTestFinished(() => database.close());
  const id = randomUUID();
  const shared = { TURNKEEP_TASK_QUEUE: randomUUID(), TEMPORAL_ADDRESS: process.env.TEST_TEMPORAL_ADDRESS };
  const withKeys = async (keys: string, work) => {
    const env = { ...shared, TURNKEEP_ENCRYPTION_KEYS: keys };
    const stack = await startStack({ env, database: { ...database, close: async () => {} } });
    await work(stack, stack.conversation(id)).finally(() => stack.stop());
  };
  const blocked = (cause: RegExp) => async (stack) => {
    // A signal between two failures makes Temporal record the second too.
    await stack.client.workflow.getHandle(id).signal('wake');
    await until(async () => {
      const { events } = await stack.client.workflow.getHandle(id).fetchHistory();
      return events.some((event) =>
        cause.test(event.workflowTaskFailedEventAttributes?.failure?.message ?? ''),
      );
    }, 60_000);
    expect((await stack.client.workflow.getHandle(id).describe()).status.name).toBe('RUNNING');
    expect(await database.query('select turn from ce_inbox')).toHaveLength(1);
  };

  await withKeys('', (_, chat) => chat.say(LOAN_TURNS[1]));
  // Sent straight to Temporal, this message is nowhere else.
  const sender = new Signaller(temporalSettings({ ...shared, TURNKEEP_ENCRYPTION_KEYS: OLD }));
  const direct = [{ messageId: 'sealed', message: LOAN_TURNS[2] }];
  await sender['send'](id, 'userTurn', direct).finally(() => sender.close());
  await withKeys('', blocked(/has no TURNKEEP_ENCRYPTION_KEYS/));
  await withKeys(NEW, async (stack) => {
    await stack.client.workflow.getHandle(id).signal('wake');
    await until(async () => {
      const { raw } = await stack.client.workflow.getHandle(id).describe();
      return raw.pendingWorkflowTask?.attempt > 1;
    }, 60_000);
    expect(await database.query('select turn from ce_inbox')).toHaveLength(1);
  });
  await withKeys(`${NEW},${OLD}`, async (_, chat) => {
    expect(await chat.replyTo('sealed')).toMatchObject({ turn: 2, state: 'CONFIRMATION' });
    expect((await chat.say(LOAN_TURNS[3])).payload.value).toMatch(/350,?000/);
  });
});
