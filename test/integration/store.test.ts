import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { admit } from '../../src/client/admit.ts';
import { openDatabase, openEmbeddedDatabase, type Database } from '../../src/store/connection/database.ts';
import { loadTurn } from '../../src/store/turns/load-turn.ts';
import { migrate, requireMigrated } from '../../src/store/connection/migrate.ts';
import { ceConversation } from '../../src/store/schema/runtime-schema.ts';
import { suspendTurn } from '../../src/store/turns/save-turn.ts';
import { listStrayAttempts } from '../../src/store/writes/stray-attempts.ts';
import { settleWrite } from '../../src/store/writes/unknown-writes.ts';
import { claimWrite, closeWrite, recordFailure, recordSuccess } from '../../src/store/writes/writes.ts';
import { createDatabase, testDatabase } from '../support/postgres.ts';

let database: Database;
beforeAll(async () => void (database = await testDatabase()));
afterAll(() => database.close());

async function openTurn() {
  const conversationId = randomUUID();
  await admit(database, { conversationId, messageId: '1', message: 'Hi' }, 'client');
  return conversationId;
}

it('migrates once when asked twice at once', async () => {
  const created = process.env.TEST_DATABASE_URL
    ? await createDatabase(process.env.TEST_DATABASE_URL)
    : undefined;
  const empty = await (created ? openDatabase(created.url) : openEmbeddedDatabase());
  await expect(requireMigrated(empty)).rejects.toThrow('turnkeep migrate');

  const migrations = readdirSync('drizzle').filter((file) => file.endsWith('.sql'));
  expect((await Promise.all([migrate(empty), migrate(empty)])).sort()).toEqual([0, migrations.length]);
  await empty.query(`insert into turnkeep_migration values ('from the future')`);
  await expect(requireMigrated(empty)).rejects.toThrow('newer than this release');
  await empty.close();
  await created?.remove();
});

it.each(['42', '{"a":1}', 'text', { b: ['1'], a: null }])(
  'reads %j back from JSON columns as it was',
  async (value) => {
    const row = { conversation_id: randomUUID(), context_json: value, state_json: value };

    expect(await database.db.insert(ceConversation).values(row).returning()).toMatchObject([row]);
  },
);

it('keeps only one of two saves that began from the same revision', async () => {
  const conversationId = await openTurn();
  const { nonce, revision, open } = (await loadTurn(database, conversationId, []))!;
  const save = () =>
    suspendTurn(database, {
      conversationId,
      nonce,
      revision,
      turn: open!,
      pin: { version: 1, now: 0, hasModel: false },
      journal: { entries: {} },
      timings: { loadMs: 0, steps: [], waitsMs: {}, savedAt: 0 },
      events: [{ stage: 'A', step: 'S', payload: { text: 'a\0b\ud800' } }],
    });

  expect((await Promise.all([save(), save()])).sort()).toEqual([false, true]);
  expect(
    await database.query('select payload_json from ce_audit where conversation_id = $1', [conversationId]),
  ).toEqual([{ payload_json: { text: 'a\uFFFDb\uFFFD' } }]);
});

describe('the ledger of writes', () => {
  const failure = { code: 'X', message: 'no' };
  const newWrite = async (safety: string, timeoutMs = 60_000): Promise<any> => ({
    conversationId: await openTurn(),
    turn: 1,
    key: 'k',
    request: { name: 'tool', safety, args: {}, timeoutMs },
  });
  const claim = async (write, id: string = randomUUID()) => (await claimWrite(database, write, id)).kind;

  it('stops a straggler from sending after its turn was told of failure, but not a later turn', async () => {
    const write = await newWrite('idempotent');

    expect((await closeWrite(database, write)).status).toBe('failed');
    expect(await claim(write)).toBe('withheld');
    expect(await claim({ ...write, turn: 2 })).toBe('claimed');
  });

  it('gives a `once` write to one attempt, which may ask twice, and records its late answer', async () => {
    const write = await newWrite('once');
    const ids = Array.from({ length: 6 }, () => randomUUID());
    const claims = await Promise.all(ids.map((id) => claim(write, id)));
    expect(claims.toSorted()).toEqual(['busy', 'busy', 'busy', 'busy', 'busy', 'claimed']);
    expect(await claim(write, ids[claims.indexOf('claimed')])).toBe('claimed');

    expect((await closeWrite(database, write)).status).toBe('unknown');
    const other = { ...write, turn: 2, key: 'other' };
    expect(await claim(other)).toBe('blocked');
    await recordSuccess(database, write, ids[claims.indexOf('claimed')], '42');
    expect(await claimWrite(database, { ...write, turn: 2 }, randomUUID())).toEqual({
      kind: 'succeeded',
      result: '42',
    });
    expect(await claim(other)).toBe('claimed');
  });

  it('withholds a `once` write whose lease ran out with no answer', async () => {
    const write = await newWrite('once', -60_000);
    await claim(write);

    expect(await claim(write)).toBe('withheld');
  });

  const settle = ({ conversationId }, outcome) =>
    settleWrite(
      database,
      { conversationId, writeKey: 'k', tool: 'tool', outcome },
      { result: 'by hand', note: null },
    );
  const strays = async ({ conversationId }) =>
    (await listStrayAttempts(database, { conversationId, limit: 9 })).map(({ result }) => result);

  it('takes neither a refusal nor an operator\'s word as "failed" while an earlier attempt could send', async () => {
    const write = await newWrite('idempotent');
    const second = randomUUID();
    await claim(write);
    expect(await claimWrite(database, write, second)).toMatchObject({
      earlierMs: expect.closeTo(62_000, -5),
    });
    await recordFailure(database, write, second, failure, 'refused');

    expect((await closeWrite(database, write)).status).toBe('unknown');
    expect(await settle(write, 'failed')).toBeUndefined();
    expect(await settle(write, 'succeeded')).toBe(2);
  });

  it.each([
    ['after the retry', [1, 0], ['0']],
    ['during the retry', [0, 1], ['0', '1']],
  ])('keeps the success of a `once` attempt that was written off, %s', async (_, order, kept) => {
    const write = await newWrite('once', -60_000);
    const attempts = [write, { ...write, turn: 3 }].map((own) => ({ own, id: randomUUID() }));
    await claim(write, attempts[0].id);
    await settle(write, 'failed');
    expect(await claim(attempts[1].own, attempts[1].id)).toBe('claimed');
    // Each is recorded twice, as after a lost connection.
    for (const at of order.flatMap((at) => [at, at]))
      await recordSuccess(database, attempts[at].own, attempts[at].id, `${at}`);

    expect(await strays(write)).toEqual(kept);
  });

  it('sees no stray attempt in two attempts under an honoured key, or in one that an operator foresaw', async () => {
    const [twice, foreseen] = [await newWrite('idempotent'), await newWrite('once', -60_000)];
    const ids = [randomUUID(), randomUUID()];
    for (const id of ids) await claim(twice, id);
    for (const id of ids) await recordSuccess(database, twice, id, 'made');
    await claim(foreseen, ids[0]);
    await settle(foreseen, 'succeeded');
    await recordSuccess(database, foreseen, ids[0], 'made');

    expect([await strays(twice), await strays(foreseen)]).toEqual([[], []]);
  });

  it('says "failed" only when no attempt can have had an effect', async () => {
    const attempts = fc.array(fc.constantFrom('none', 'refused', 'unknown', 'crash'), { maxLength: 5 });
    const property = fc.asyncProperty(
      fc.constantFrom('once', 'idempotent'),
      attempts,
      async (safety, endings) => {
        const write = await newWrite(safety, -60_000);
        let maybeSent = false;
        for (const ending of endings) {
          const id = randomUUID();
          const claimed = (await claim(write, id)) === 'claimed';
          expect(claimed).toBe(safety === 'idempotent' || !maybeSent);
          if (!claimed) continue;
          if (ending !== 'crash') await recordFailure(database, write, id, failure, ending);
          if (ending !== 'none') maybeSent = ending !== 'refused';
        }
        expect((await closeWrite(database, write)).status).toBe(maybeSent ? 'unknown' : 'failed');
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 80 });
  });
});
