/** `npm run bench:large`: the checker and a turn, on a generated pack of 500 intents and 10,000 rules. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { compileConfig } from '../src/config-repo/compile-config.ts';
import { loadPacks } from '../src/config-repo/load-packs.ts';
import type { Config } from '../src/engine/config.ts';
import { InMemoryConversation } from '../src/engine/drivers/in-memory.ts';

const INTENTS = 500;
const TOPICS = 16;
const ROUNDS = 1500;

/** A form, a confirmation, a write, and a menu of side states: twenty rules and 21 states. */
function intentRows(number: number): Record<string, object[]> {
  const intent_code = `REQUEST_${number}`;
  const at = (state_code: string): object => ({ intent_code, state_code });
  const move = (phase: string, from: string, match_pattern: string, action_value: string): object => {
    const rule_type = match_pattern.startsWith('$') ? 'JSON_PATH' : 'REGEX';
    return { phase, ...at(from), rule_type, match_pattern, action: 'SET_STATE', action_value };
  };
  const topics = Array.from({ length: TOPICS }, (_, index) => `TOPIC_${index}`);
  const properties = { account: { type: 'string' }, amount: { type: 'number', maximum: 100 + number } };
  const endings = ['DONE', ...topics.slice(-4)].map((state) => [state, 'FINAL'] as const);
  const modes = { COLLECT: 'COLLECT', CONFIRM: 'CONFIRM', ...Object.fromEntries(endings) };
  return {
    ce_intent: [{ intent_code, description: `Request number ${number}` }],
    ce_intent_classifier: [
      { intent_code, rule_type: 'REGEX', pattern: `\\b(order|book)\\b.*\\bitem${number}x\\b` },
    ],
    ce_output_schema: [
      { ...at('COLLECT'), json_schema: { type: 'object', required: ['account', 'amount'], properties } },
    ],
    ce_prompt_template: Object.entries(modes).map(([state, mode]) => ({
      ...at(state),
      response_type: 'TEXT',
      interaction_mode: mode,
    })),
    ce_response: [
      { ...at('COLLECT'), exact_text: 'Please provide {{missing_fields | list}}.' },
      { ...at('CONFIRM'), exact_text: 'Send {{amount}} from {{account}}?' },
      { ...at('ANY'), exact_text: 'This is {{state}}.' },
    ],
    ce_mcp_tool: [
      {
        ...at('WORK'),
        tool_code: `send${number}`,
        tool_group: 'HTTP_API',
        connection: 'api',
        request: 'POST /requests',
      },
    ],
    ce_mcp_planner: [{ ...at('WORK'), plan: { steps: [{ tool: `send${number}` }], answer: 'Sent.' } }],
    ce_rule: [
      move('POST_AGENT_INTENT', 'IDLE', '.*', 'COLLECT'),
      move('POST_SCHEMA_EXTRACTION', 'COLLECT', '$[?(@.schemaComplete == true)]', 'CONFIRM'),
      move('PRE_AGENT_MCP', 'CONFIRM', "$[?(@.inputParams.routing_decision == 'PROCEED_CONFIRMED')]", 'WORK'),
      move('POST_AGENT_MCP', 'WORK', '$[?(@.context.mcp.finalAnswer != null)]', 'DONE'),
      ...topics.map((topic, index) =>
        move(
          'PRE_RESPONSE_RESOLUTION',
          index < 4 ? 'COLLECT' : topics[index - 4]!,
          `\\btopic${number}x${index}\\b`,
          topic,
        ),
      ),
    ],
  };
}

function writePack(dir: string, intents: number): string {
  const parts = Array.from({ length: intents }, (_, number) => intentRows(number));
  const tables = Object.keys(parts[0]!).map((table) => [table, parts.flatMap((rows) => rows[table]!)]);
  const file = join(dir, `${intents}.yaml`);
  const connections = { api: { baseUrlEnv: 'API_URL' } };
  writeFileSync(
    file,
    stringify({ connections, ...Object.fromEntries(tables) }, { aliasDuplicateObjects: false }),
  );
  return file;
}

/** The mean time of a turn in one whole conversation. */
async function turnMs(config: Config, round: number): Promise<number> {
  const conversation = new InMemoryConversation({ config, perform: () => ({}) });
  const texts = [`order item${round % config.intents.size}x`, `account A${round}`, 'amount 40', 'yes'];
  const began = performance.now();
  for (const text of texts) await conversation.send(text);
  const elapsed = performance.now() - began;
  if (conversation.state?.run.state !== 'DONE') throw new Error('The conversation did not reach its end.');
  return elapsed / texts.length;
}

const median = (times: number[]): number => times.toSorted((a, b) => a - b)[times.length >> 1]!;

const dir = mkdtempSync(join(tmpdir(), 'turnkeep-large-'));
try {
  const files = [writePack(dir, 1), writePack(dir, INTENTS)];
  const checks = [1, 2, 3].map(() => {
    const began = performance.now();
    execFileSync(process.execPath, ['bin/turnkeep.js', 'check', files[1]!]);
    return (performance.now() - began) / 1000;
  });
  console.log(`turnkeep check, with its start-up: ${median(checks).toFixed(2)} s`);

  const packs = await Promise.all(
    files.map(async (file) => ({
      config: compileConfig((await loadPacks([file])).rows, 1),
      times: [] as number[],
    })),
  );
  for (let round = 0; round < ROUNDS; round++)
    for (const { config, times } of packs) times.push(await turnMs(config, round));
  const [small, large] = packs.map(({ times }) => median(times)) as [number, number];
  console.log(
    `A turn: ${small.toFixed(3)} ms with 1 intent, ${large.toFixed(3)} ms with ${INTENTS}: ${(large / small).toFixed(2)} times`,
  );
} finally {
  rmSync(dir, { recursive: true });
}
