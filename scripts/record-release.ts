// Saves what this release leaves behind: a dump of its database, and the histories of its open workflows.
// test/integration/releases.test.ts has every later release open and continue them. Needs PostgreSQL's programs.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { openDatabase } from '../src/store/connection/database.ts';
import { migrate } from '../src/store/connection/migrate.ts';
import { LOAN_TURNS } from '../test/support/conversation.ts';
import { saveHistory } from '../test/support/histories.ts';
import { startPostgres } from '../test/support/postgres.ts';
import { startStack } from '../test/support/stack.ts';
import { startTemporal } from '../test/support/temporal.ts';
import { until } from '../test/support/until.ts';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const folder = `test/fixtures/releases/${version}`;
if (existsSync(folder))
  throw new Error(`${folder} exists. It stands for users' data, so raise the version instead.`);

const [temporal, postgres] = await Promise.all([startTemporal(), startPostgres()]);
const database = await openDatabase(postgres.url);
await migrate(database);
const packs = ['seeds/loan', 'test/packs/wire'];
const stack = await startStack({ packs, database, env: { TEMPORAL_ADDRESS: temporal.address } });

const expireAfter = (minutes: number) =>
  stack.publish((rows) => {
    rows.ce_mcp_tool.find(({ tool_code }) => tool_code === 'loan.credit.fraud.check').execution_timeout_ms =
      60_000;
    rows.ce_config.push({
      config_id: 9000,
      config_type: 'turnkeep.confirmation',
      config_key: 'ttl-minutes',
      config_value: `${minutes}`,
    });
  });
const names: string[] = [];
async function hold(name: string, ...messages: string[]) {
  const chat = stack.conversation(name);
  names.push(name);
  for (const [index, message] of messages.entries()) await chat.say(message, { messageId: `m${index + 1}` });
  return chat;
}

await expireAfter(0.5);
await hold('expiring', 'wire 20');
// The rest must not depend on the day on which they are continued.
await expireAfter(0);
await hold('completed', ...LOAN_TURNS);
await hold('confirming', ...LOAN_TURNS.slice(0, 4));
await hold('approval', 'wire 5000', 'yes');
await hold('handoff', 'wire money', 'talk to a human');
const midTurn = await hold('mid-turn', ...LOAN_TURNS.slice(0, 4));
const held = stack.bank.hold('fraud');
await midTurn.leave('yes', { messageId: 'm5' });
await held.reached;
await midTurn.leave('Hi', { messageId: 'm6' });
await until(async () => (await stack.status('mid-turn')).inFlight.length > 0);

mkdirSync(`${folder}/histories`, { recursive: true });
for (const name of names) await saveHistory(stack.client, name, `${folder}/histories/${name}.json`);
const dump = execFileSync(
  'pg_dump',
  ['--inserts', '--no-owner', '--no-privileges', '--exclude-table-data=ce_worker', postgres.url],
  { encoding: 'utf8' },
);
// Comments and psql's own commands are no SQL that another client could run.
writeFileSync(`${folder}/database.sql`, dump.replace(/^(--.*|\\(un)?restrict .*)?\n/gm, ''));
console.log(`Saved ${folder}.`);

held.release();
await stack.stop();
await Promise.all([temporal.teardown(), postgres.remove()]);
