import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { readVersion } from '../../src/config-repo/versions/config-cache.ts';
import { loadPacks } from '../../src/config-repo/packs/load-packs.ts';
import { applyRows, publishTables, rollBack } from '../../src/config-repo/versions/publish.ts';
import { testDatabase } from '../support/postgres.ts';

const { rows } = await loadPacks(['seeds/loan']);
const greeting = (exact_text) => ({
  ...rows,
  ce_response: rows.ce_response.with(0, { ...rows.ce_response[0], exact_text }),
});

let database;
beforeEach(async () => void (database = await testDatabase()));
afterEach(() => database.close());

describe('publishing', () => {
  it('makes a version only when the rows have changed, whichever way they arrive', async () => {
    expect(await applyRows(database, rows)).toEqual({ version: 1, changed: true });
    expect(await applyRows(database, rows)).toEqual({ version: 1, changed: false });
    expect(await publishTables(database)).toEqual({ version: 1, changed: false });
    expect(await applyRows(database, greeting('Hello.'))).toEqual({ version: 2, changed: true });
  });

  it("takes an author's INSERT after a pack's explicit keys", async () => {
    await applyRows(database, rows);
    await database.query(
      `insert into ce_response (intent_code, state_code, exact_text) values ('any', 'any', 'Pardon?')`,
    );
    const { version } = await publishTables(database);
    expect((await readVersion(database, version)).ce_response.at(-1)).toMatchObject({
      intent_code: 'ANY',
      exact_text: 'Pardon?',
    });
  });

  it('changes nothing when it refuses', async () => {
    await applyRows(database, rows);
    await expect(applyRows(database, greeting('{{'))).rejects.toThrow('ce_response 1');
    expect(await publishTables(database)).toEqual({ version: 1, changed: false });
    await database.query(`update ce_rule set match_pattern = '('`);
    await expect(publishTables(database)).rejects.toThrow('ce_rule 1');
    expect(await database.query('select version from ce_config_active')).toEqual([{ version: 1 }]);
  });

  it('keeps edits that were never published, before it replaces them', async () => {
    await applyRows(database, rows);
    await database.query(`update ce_response set exact_text = 'Draft' where response_id = 1`);
    const { keptEdits } = await applyRows(database, rows);
    expect((await readVersion(database, keptEdits)).ce_response[0].exact_text).toBe('Draft');
  });

  it("refuses on the checker's errors, and passes on its warnings", async () => {
    const anywhere = rows.ce_mcp_tool.map((tool) => ({ ...tool, intent_code: 'ANY', state_code: 'ANY' }));
    await expect(applyRows(database, { ...rows, ce_mcp_tool: anywhere })).rejects.toMatchObject({
      findings: expect.arrayContaining([expect.objectContaining({ code: 'WRITE_SCOPED_ANY' })]),
    });
    expect(await database.query('select version from ce_config_version')).toEqual([]);
    const { warnings } = await applyRows(database, { ...rows, ce_response: [] });
    expect(warnings![0]).toMatchObject({ code: 'MISSING_RESPONSE', severity: 'warning' });
  });

  it('rolls back to the version that was active before, past edits that were only kept', async () => {
    await applyRows(database, rows);
    await expect(rollBack(database)).rejects.toThrow('no earlier version');
    await database.query(`update ce_response set exact_text = '{{' where response_id = 1`);
    expect(await applyRows(database, greeting('Hello.'))).toMatchObject({ version: 3, keptEdits: 2 });
    await expect(rollBack(database, 2)).rejects.toThrow('ce_response 1');
    expect(await rollBack(database)).toEqual({ version: 4, changed: true, from: 1 });
    expect(await readVersion(database, 4)).toEqual(await readVersion(database, 1));
    expect(await publishTables(database)).toEqual({ version: 4, changed: false });
  });

  it('never mixes two that run at once', async () => {
    const published = await Promise.all(['a', 'b', 'c'].map((text) => applyRows(database, greeting(text))));
    expect(published.map(({ version }) => version).sort()).toEqual([1, 2, 3]);
    expect(await publishTables(database)).toEqual({ version: 3, changed: false });
  });
});
