// Times each page of the console in Chromium, from a cold load to its content, on a large PostgreSQL.
import assert from 'node:assert/strict';
import { cpus } from 'node:os';
import type { Browser } from 'playwright-core';
import { withCleanUp } from '../src/cli/process/lifetime.ts';
import { openDatabase, type Database } from '../src/store/connection/database.ts';
import { migrate } from '../src/store/connection/migrate.ts';
import { chromiumPath, launchChromium, NO_BROWSER } from '../test/browser/chromium.ts';
import { LOAN_TURNS } from '../test/support/conversation.ts';
import { sharedDatabase } from '../test/support/postgres.ts';
import { startStack, type Stack } from '../test/support/stack.ts';
import { startTemporal } from '../test/support/temporal.ts';

const [CONVERSATIONS, TURNS, WAITING, LOADS] = [100_000, 2500, 1000, 5];
const LIMIT_MS = 1000;

/** Its address, and what is there once all of it is shown. */
const PAGES: Record<string, [path: string, ...content: string[]]> = {
  'Playground, new': ['', '.starters button'],
  'Playground, 2,500 turns': ['?long', '.exchange', '.values', '.step'],
  Flow: ['flow?intent=LOAN_APPLICATION', '.node'],
  Conversations: ['conversations', 'td'],
  'Conversations, one match': ['conversations?q=customer-99999', 'td'],
  'Conversations, no match': ['conversations?q=nobody+said+this', '.empty'],
  'Conversations, a rare state': ['conversations?state=NOWHERE', '.empty'],
  'Conversations, needing attention': ['conversations?attention=any', 'td'],
  'Conversation, 2,500 turns': ['conversations?id=long', '.exchange', '.values', '.step'],
  Inbox: ['inbox', '.item'],
  Versions: ['versions', '.diff li'],
};

/** Inserts the `source` conversation's rows `count` times. `changes` are SQL, in which `n` counts the copies. */
async function copy(
  database: Database,
  table: string,
  source: string,
  count: number,
  changes: Record<string, string>,
): Promise<void> {
  const columns = await database.query<{ name: string }>(
    `select column_name as name from information_schema.columns
     where table_name = $1 and coalesce(column_default, '') !~ 'nextval|gen_random_uuid'`,
    [table],
  );
  const names = columns.map(({ name }) => name);
  await database.query(
    `insert into ${table} (${names.join()}) select ${names.map((name) => changes[name] ?? name).join()}
     from ${table}, generate_series(1, ${count}) n where conversation_id = $1
     order by n ${table === 'ce_audit' ? ', audit_id' : ''}`,
    [source],
  );
}

/** Real conversations are held, and then copied by SQL. */
async function fill({ database, conversation, publish }: Stack): Promise<void> {
  const held = {
    long: LOAN_TURNS,
    short: ['I need a loan'],
    approval: ['I want to raise my card limit', '1234', '9000', 'yes'],
    handoff: ['talk to a human'],
  };
  for (const [id, messages] of Object.entries(held)) {
    const chat = conversation(id);
    for (const message of messages) await chat.say(message);
  }
  await publish((rows) => (rows.ce_response[0].exact_text = 'Good day.'));

  const counts = { short: CONVERSATIONS - 2 * WAITING, approval: WAITING, handoff: WAITING };
  for (const [source, count] of Object.entries(counts)) {
    const conversation_id = `md5('${source}' || n)::uuid::text`;
    const changes = {
      conversation_id,
      owner: `'customer-' || (n + 2000)`,
      updated_at: `now() - n * interval '20 seconds'`,
      wake_at: 'null',
    };
    await copy(database, 'ce_conversation', source, count, changes);
    await copy(database, 'ce_inbox', source, count, { conversation_id });
  }
  await lengthen(database, LOAN_TURNS.length);
  await database.query('analyze');
}

async function lengthen(database: Database, held: number): Promise<void> {
  const [copies, turn] = [TURNS / held - 1, `turn + n * ${held}`];
  await copy(database, 'ce_inbox', 'long', copies, { turn, message_id: `message_id || '-' || n` });
  await copy(database, 'ce_audit', 'long', copies, { turn });
  await database.query(
    `update ce_conversation set accepted = $1, turn = $1, answered_turn = $1, spoken_turn = $1
     where conversation_id = 'long'`,
    [TURNS],
  );
}

/** By the page's own clock, to the frame after its content is there. Each load has an empty cache. */
async function load(
  browser: Browser,
  url: string,
  content: string[],
): Promise<{ ms: number; slowest: string }> {
  const page = await browser.newPage();
  if (url.endsWith('?long'))
    await page.addInitScript(`sessionStorage.setItem('turnkeep.playground', '{"id":"long"}')`);
  await page.addInitScript(`window.shown = new Promise(function look(resolve) {
    const there = ${JSON.stringify(content)}.every((selector) => document.querySelector(selector));
    requestAnimationFrame(() => (there ? resolve(performance.now()) : look(resolve)));
  })`);
  await page.goto(url, { waitUntil: 'commit' });
  for (const selector of content) await page.waitForSelector(selector);
  const ms = await page.evaluate<number>('shown');
  const calls = await page.evaluate<{ name: string; duration: number }[]>(
    `performance.getEntriesByType('resource').map((entry) => entry.toJSON())`,
  );
  const [call] = calls.filter(({ name }) => name.includes('/api/')).sort((a, b) => b.duration - a.duration);
  await page.close();
  return {
    ms,
    slowest: `${new URL(call!.name).pathname.slice('/api/v1/'.length)}, ${Math.round(call!.duration)} ms`,
  };
}

await withCleanUp(async (defer) => {
  assert.ok(chromiumPath, `These timings ${NO_BROWSER}.`);
  const postgres = await sharedDatabase();
  defer(postgres.remove);
  const temporal = await startTemporal();
  defer(() => temporal.teardown());
  const database = await openDatabase(postgres.url);
  await migrate(database);
  const stack = await startStack({ packs: ['seeds'], database, env: { TEMPORAL_ADDRESS: temporal.address } });
  defer(stack.stop);
  await fill(stack);
  // A checkout builds the console at its first request.
  await (await fetch(`${stack.url}/console/`)).text();
  const browser = await launchChromium();
  defer(() => browser.close());

  console.log(`${cpus().length} × ${cpus()[0]!.model}, Chromium ${browser.version()}, ${LOADS} loads each\n`);
  console.log('| Page | Median, ms | Slowest, ms | Slowest request of that load |\n|---|--:|--:|---|');
  for (const [name, [path, ...content]] of Object.entries(PAGES)) {
    const loads = [];
    while (loads.length < LOADS) loads.push(await load(browser, `${stack.url}/console/${path}`, content));
    loads.sort((a, b) => a.ms - b.ms);
    const [median, worst] = [loads[LOADS >> 1]!, loads.at(-1)!];
    console.log(`| ${name} | ${Math.round(median.ms)} | ${Math.round(worst.ms)} | ${worst.slowest} |`);
    if (median.ms > LIMIT_MS) process.exitCode = 1;
  }
});
