import { expect, it } from 'vitest';
import { loadPacks } from '../../src/config-repo/packs/load-packs.ts';
import { writePack } from '../support/in-memory.ts';

const load = (script) => loadPacks([writePack({ 'a.sql': script })]);
const lineOf = (place) => Number(place.split(':').at(-1));

it('takes a script that was written for psql and another schema, and knows the line of each row', async () => {
  const { rows, origins } = await load(`\\connect shop
    BEGIN; CREATE SCHEMA IF NOT EXISTS v2; DROP TABLE IF EXISTS v2.ce_rule CASCADE;
    /* a; comment */ INSERT INTO v2.ce_policy (rule_type, pattern, response_text) VALUES
      ('CONTAINS', 'a;b', 'See v2.ce_rule; it''s there'), -- that's one;
      ('CONTAINS', E'c\\';', $x$d;'$x$);
    DO $$ BEGIN INSERT INTO ce_intent (intent_code) VALUES ('A'); END $$;
    INSERT INTO "v2"."ce_output_schema" (intent_code, state_code, schema_type, json_schema) VALUES ('A', 'B', 'SCHEMA_JSON', '{}');
    SELECT setval('v2.ce_policy_policy_id_seq', 50); COMMIT`);
  expect(rows.ce_policy.map((row) => [row.pattern, row.response_text])).toEqual([
    ['a;b', "See v2.ce_rule; it's there"],
    ["c';", "d;'"],
  ]);
  expect(Object.values(origins).map(lineOf)).toEqual([6, 7, 4, 5]);
});

it('moves a generated key aside for a later row that names it, with the rows that point to it', async () => {
  const { rows } = await load(`
    INSERT INTO ce_mcp_tool (tool_code, tool_group, intent_code, state_code) VALUES ('first', 'DB', 'ANY', 'ANY');
    INSERT INTO ce_mcp_db_tool (tool_id, sql_template) SELECT tool_id, 'select 1' FROM ce_mcp_tool;
    INSERT INTO ce_mcp_tool (tool_id, tool_code, tool_group, intent_code, state_code)
    VALUES (1, 'second', 'DB', 'ANY', 'ANY') ON CONFLICT (tool_id) DO NOTHING;`);
  expect(rows.ce_mcp_tool.map((row) => row.tool_code)).toEqual(['second', 'first']);
  expect(rows.ce_mcp_db_tool).toMatchObject([{ tool_id: 2 }]);
});

it('reports every statement that fails, each with its mend', async () => {
  const { findings } = await load(`INSERT INTO ce_intent (intent_code) VALUES ('A');
    INSERT INTO ce_output_schema (intent_code, format_type, schema_json) VALUES ('A', 'JSON', '{}');
    INSERT INTO ce_prompt_template (intent_code, template_id)
      VALUES ('A', 'greeting');
    DELETE FROM ce_agent_tool;
    INSERT INTO ce_response (intent_code, state_code, exact_text) VALUES ('A', NULL, 'x');`).catch(
    (error) => error,
  );
  expect(findings.map(({ place, message }) => [lineOf(place), message])).toEqual(
    [
      [2, 'a schema is always JSON'],
      [2, 'Write json_schema'],
      [4, 'template_id is a number'],
      [5, 'Did you mean ce_mcp_tool?'],
      [6, 'write ANY'],
    ].map(([line, words]) => [line, expect.stringContaining(words)]),
  );
});

it('refuses COPY, whose rows only psql can send', async () => {
  await expect(load('COPY ce_intent FROM stdin;\nA\n\\.')).rejects.toThrow('--column-inserts');
});
