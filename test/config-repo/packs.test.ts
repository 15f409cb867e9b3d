import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { compileConfig } from '../../src/config-repo/compile/compile-config.ts';
import { loadPacks } from '../../src/config-repo/packs/load-packs.ts';
import { configOf, converse, writePack } from '../support/in-memory.ts';

const HELLO = `
ce_intent: [{intent_code: HELLO}]
ce_intent_classifier:
  - {intent_code: HELLO, rule_type: CONTAINS, pattern: hello}
`;

async function findings(files) {
  try {
    const { rows, origins } = await loadPacks([writePack(files)]);
    compileConfig(rows, 1, origins);
    return [];
  } catch (error) {
    return error.findings.map(({ place, ...finding }) => ({
      ...finding,
      place: place?.split(/[\\/]/).at(-1),
    }));
  }
}

describe('a YAML pack', () => {
  it('loads the same with CRLF, a BOM, other letter case, stray spaces and empty rows', async () => {
    const files = readdirSync('seeds/loan').filter((name) => name.endsWith('.yaml'));
    const saved = (name) =>
      '\uFEFF' +
      readFileSync(`seeds/loan/${name}`, 'utf8')
        .replace(
          /^(\s*(?:- )?)(intent_code|state_code|phase|rule_type): (\w+)$/gm,
          (_, lead, key, code) => `${lead}${key}: " ${code.toLowerCase()} "  `,
        )
        .replace(/^ce_rule:\n/m, 'CE_RULE:\n  -\n\n')
        .replaceAll('\n', '\r\n');
    const copy = writePack(Object.fromEntries(files.map((name) => [`loan/${name}`, saved(name)])));
    expect((await loadPacks([copy])).rows).toEqual((await loadPacks(['seeds/loan'])).rows);
  });

  it.each(['no', 'on', '007', '1.10', 'true', '1e3'])('keeps %s as text in a text column', async (text) => {
    const config = await configOf(
      `${HELLO}ce_response: [{intent_code: HELLO, state_code: IDLE, exact_text: ${text}}]`,
    );
    expect((await converse(config).say('hello')).text).toBe(text);
  });

  it.each([
    ['ce_rulez: []', 'UNKNOWN_KEY', 'Did you mean ce_rule?'],
    [
      'ce_policy: [{rule_type: REGEX, patern: x, response_text: y}]',
      'UNKNOWN_COLUMN',
      'Did you mean pattern?',
    ],
    ['ce_policy: [{rule_type: REGEX, pattern: "(", response_text: y}]', 'BAD_REGEX', 'missing closing )'],
    ['ce_policy: [{rule_type: REGEX, pattern: "a(?=b)", response_text: y}]', 'BAD_REGEX', 'lookahead'],
    [
      "ce_policy: [{rule_type: REGEX, pattern: '\\\\bx', response_text: y}]",
      'DOUBLED_BACKSLASH',
      'Write \\b',
    ],
    ['ce_policy: [{rule_type: REGX, pattern: x, response_text: y}]', 'BAD_VALUE', 'Did you mean REGEX?'],
    [
      'ce_policy: [{rule_type: REGEX, pattern: x, response_text: y, priority: high}]',
      'BAD_VALUE',
      'whole number',
    ],
    [
      'ce_response: [{intent_code: HELO, state_code: A, exact_text: x}]',
      'UNKNOWN_INTENT',
      'Did you mean HELLO?',
    ],
    ['ce_response: [{intent_code: HELLO, state_code: A, exact_text: "{{x"}]', 'BAD_TEMPLATE', 'never closes'],
    ['ce_response: [{intent_code: HELLO, state_code: A, exact_text: {{x}}}]', 'BAD_VALUE', 'Quote a text'],
    ['ce_response: [{intent_code: HELLO, state_code: A, exact_text: "a\\0"}]', 'BAD_VALUE', 'NUL'],
    [
      'ce_mcp_tool: [{tool_code: t, tool_group: API, intent_code: HELLO, state_code: " "}]',
      'BLANK_SCOPE',
      'write ANY',
    ],
    ['ce_mcp_planner: [{intent_code: null, state_code: A}]', 'BLANK_SCOPE', 'write ANY'],
    [
      'ce_mcp_planner: [{intent_code: HELLO, state_code: A, plan: {steps: [{tool: t}]}}]',
      'UNKNOWN_TOOL',
      'not in ce_mcp_tool',
    ],
    [
      'ce_mcp_planner: [{intent_code: HELLO, state_code: A, plan: {step: []}}]',
      'UNKNOWN_KEY',
      'Did you mean steps?',
    ],
    [
      'ce_output_schema: [{intent_code: HELLO, state_code: A, json_schema: {type: thing}}]',
      'BAD_SCHEMA',
      'json_schema',
    ],
    ['convengine: {flow: {memory: {enabld: true}}}', 'UNKNOWN_SETTING', 'convengine.flow.memory.enabled?'],
    ['ce_policy: [{a: 1, a: 2}]', 'BAD_YAML', 'unique'],
  ])('names the line and the cause for %s', async (line, code, cause) => {
    expect(await findings({ 'a.yaml': HELLO + line })).toMatchObject([
      { code, place: 'a.yaml:5', message: expect.stringContaining(cause) },
    ]);
  });

  it('says when a file is not UTF-8', async () => {
    const [finding] = await findings({ 'a.yaml': Buffer.from(`\uFEFF${HELLO}`, 'utf16le') });
    expect(finding.message).toContain('Save it as UTF-8');
  });

  it('keeps its own row numbers apart from those of another pack', async () => {
    const pack = (intent) => `
      ce_intent: [{intent_code: ${intent}}, {intent_code: SHARED}]
      ce_rule: [{rule_id: 1, intent_code: ${intent}, state_code: A, rule_type: EXACT, match_pattern: x, action: GET_CONTEXT}]
      ce_verbose: [{intent_code: ${intent}, state_code: A, step_value: ANY, determinant: ANY, rule_id: 1, message: m}]`;
    const { rows } = await loadPacks(['X', 'Y'].map((intent) => writePack({ 'a.yaml': pack(intent) })));
    expect(rows.ce_intent).toHaveLength(3);
    expect([rows.ce_rule, rows.ce_verbose].map((list) => list.map((row) => row.rule_id))).toEqual([
      [1, 2],
      [1, 2],
    ]);
  });
});

describe('a SQL pack', () => {
  it("takes ConvEngine's scripts as people have them", async () => {
    const dir = writePack({
      '2-more.sql': `INSERT INTO ce_mcp_tool (tool_id, tool_code, tool_group, intent_code, state_code) VALUES (1, 'a', 'FILES', 'FAQ', 'X');
        INSERT INTO ce_mcp_tool (tool_code, tool_group, intent_code, state_code) SELECT 'b', 'FILES', intent_code, 'X' FROM ce_intent;
        INSERT INTO ce_prompt_template (intent_code, state_code, output_format, system_prompt, user_prompt) VALUES ('FAQ', 'IDLE', 'TEXT', 's', 'u');
        INSERT INTO ce_output_schema (intent_code, state_code, json_schema, priority) VALUES ('FAQ', 'X', '{"type":"object"}'::jsonb, 1);`,
      '10-last.sql': `UPDATE ce_response SET exact_text = exact_text || '!';`,
      '1-base.sql': `\uFEFFSET search_path TO v2;\r
        DELETE FROM ce_intent WHERE intent_code = 'FAQ';\r
        INSERT INTO ce_intent (intent_code, description) VALUES ('FAQ', 'x'), ('FAQ', 'y') ON CONFLICT DO NOTHING;\r
        INSERT INTO ce_intent_classifier (intent_code, rule_type, pattern, priority) VALUES ('FAQ', 'REGEX', '(?i)\\bhow\\b', 10);\r
        INSERT INTO ce_response (intent_code, state_code, output_format, response_type, exact_text) VALUES ('FAQ', 'IDLE', 'TEXT', 'EXACT', 'a\r\n' || 'b');`,
    });
    const { rows } = await loadPacks([dir]);
    expect(rows.ce_mcp_tool.map((row) => row.tool_id)).toEqual([1, 2]);
    expect((await converse(compileConfig(rows, 1)).say('How?')).text).toBe('a\nb!');
  });

  it.each([
    [
      'SELECT 1;\nINSERT INTO ce_rule (rule_value) VALUES (1);',
      'UNKNOWN_COLUMN',
      'a.sql:2',
      'Write match_pattern',
    ],
    ['SELECT 1;\n\nINSRT x;', 'BAD_SQL', 'a.sql:3', 'syntax error'],
    [
      "INSERT INTO ce_mcp_tool (tool_code, tool_group, intent_code) VALUES ('t', 'DB', 'ANY');",
      'BLANK_SCOPE',
      'a.sql:1',
      'state_code',
    ],
  ])('names the place and the cause for %s', async (script, code, place, cause) => {
    expect(await findings({ 'a.sql': script })).toMatchObject([
      { code, place, message: expect.stringContaining(cause) },
    ]);
  });
});
