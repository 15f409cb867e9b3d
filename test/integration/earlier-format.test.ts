import { readFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { ConfigCache } from '../../src/config-repo/versions/config-cache.ts';
import { publishTables, rollBack } from '../../src/config-repo/versions/publish.ts';
import { openEmbeddedDatabase } from '../../src/store/connection/database.ts';
import { migrate } from '../../src/store/connection/migrate.ts';

it('runs a version stored in format 1, and spells its meaning out in the tables at a rollback', async () => {
  const { rows } = JSON.parse(readFileSync('test/fixtures/format-1/stored.json', 'utf8'));
  const database = await openEmbeddedDatabase();
  onTestFinished(() => database.close());
  await migrate(database);
  await database.query(
    `insert into ce_config_version (version, hash, rows, note) values (1, '', $1::json, '')`,
    [JSON.stringify(rows)],
  );
  await database.query('insert into ce_config_active (version) values (1)');
  const meaningOf = async (version) => {
    const [{ plan }] = (await new ConfigCache(database).get(version)).planners.rows;
    return {
      transient: plan.calls.filter(({ transient }) => transient).map(({ name }) => name),
      outcomes: plan.steps.flatMap((step: any) => step.outcome ?? []),
    };
  };
  const meaning = { transient: ['sms', 'verify'], outcomes: ['failure'] };

  expect(await meaningOf(1)).toEqual(meaning);
  expect(await rollBack(database, 1)).toMatchObject({ version: 2, changed: true });
  expect(await meaningOf(2)).toEqual(meaning);
  expect(await publishTables(database)).toMatchObject({ version: 2, changed: false });
});
