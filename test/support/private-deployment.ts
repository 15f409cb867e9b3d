import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Client, Connection } from '@temporalio/client';
import { Signaller, temporalSettings } from '../../src/client/temporal.ts';
import { openDatabase } from '../../src/store/connection/database.ts';
import { turnkeep } from './cli.ts';
import { conversationAt, http } from './conversation.ts';
import { writePack } from './in-memory.ts';
import { sharedDatabase } from './postgres.ts';
import { PRIVATE_PACK } from './private-pack.ts';
import { startScriptedModel } from './scripted-model.ts';
import { until } from './until.ts';

const ADMIN = { authorization: 'Bearer admin-key' };

/** The service behind PRIVATE_PACK. Every answer quotes its request, as a careless service's would. */
async function startCards() {
  let gate;
  const cards = {
    fails: false,
    waiting: 0,
    enrolled: [],
    /** Keeps requests waiting until the function that it gives is called. */
    hold() {
      let release;
      gate = new Promise((resolve) => (release = resolve));
      return release;
    },
  };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    cards.waiting++;
    await gate;
    cards.waiting--;
    if (body && !cards.fails) cards.enrolled.push(JSON.parse(body));
    response.writeHead(cards.fails ? 500 : 200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ message: `About ${request.url} ${body}` }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { cards, server, url: `http://127.0.0.1:${(server.address() as any).port}` };
}

/** PRIVATE_PACK on PostgreSQL, with a gateway and a worker as processes whose logs are at debug level. */
export async function startPrivateDeployment(settings: object, { marked = true } = {}) {
  const undo = [];
  const stop = async () => {
    for (const step of undo.toReversed()) await step();
  };
  try {
    return { ...(await start(settings, marked, undo)), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function start(settings: object, marked: boolean, undo: (() => unknown)[]) {
  const [postgres, service, model] = await Promise.all([
    sharedDatabase(),
    startCards(),
    startScriptedModel(() => ({ acts: [], intents: [], values: {}, confidence: 0 })),
  ]);
  undo.push(postgres.remove, model.close, () => service.server.close().closeAllConnections());
  const pack = writePack({ 'pack.yaml': PRIVATE_PACK.replaceAll('sensitive: true', `sensitive: ${marked}`) });
  const env = {
    ...model.env,
    DATABASE_URL: postgres.url,
    TEMPORAL_ADDRESS: process.env.TEST_TEMPORAL_ADDRESS,
    TURNKEEP_TASK_QUEUE: randomUUID(),
    TURNKEEP_API_KEYS: 'app-key',
    TURNKEEP_ADMIN_KEYS: 'admin-key',
    CARDS_URL: service.url,
    PORT: '0',
    ...settings,
  };
  for (const command of [['migrate'], ['config', 'apply', pack]]) {
    const { code, output } = await turnkeep(command, env).ended;
    if (code !== 0) throw new Error(output);
  }
  const verbose = { ...env, TURNKEEP_LOG_LEVEL: 'debug' };
  const processes = [turnkeep(['gateway'], verbose), turnkeep(['worker', pack], verbose)];
  undo.push(() => Promise.all(processes.map((running) => running.stop('SIGKILL'))));
  let logs = '';
  for (const { child } of processes)
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (logs += chunk));
  const [[url]] = await Promise.all([processes[0].prints(/http:[^\s"]+\d/), processes[1].prints(/is ready/)]);
  const database = await openDatabase(postgres.url);
  const connection = await Connection.connect({ address: env.TEMPORAL_ADDRESS });
  const temporal = new Client({ connection });
  const signaller = new Signaller(temporalSettings(env));
  undo.push(() => Promise.all([database.close(), connection.close(), signaller.close()]));
  const call = (path: string, body?: unknown) => http(`${url}/api/v1/${path}`, body, ADMIN);
  const names = async (statement: string) =>
    (await database.query<any>(statement)).map(({ name }) => name).sort();

  return {
    env,
    url,
    database,
    temporal,
    signaller,
    call,
    cards: service.cards,
    logs: () => logs,
    conversation(id?: string) {
      const chat = conversationAt(url, id);
      return {
        ...chat,
        say: async (message: string) => (await chat.post({ message }, ADMIN)).body,
        leave: (message: string) => chat.post({ message }, { ...ADMIN, prefer: 'respond-async' }),
      };
    },
    async tablesMatching(pattern: RegExp) {
      const matching = [];
      for (const name of await names(`select tablename as name from pg_tables where schemaname = 'public'`)) {
        const rows = await database.query<any>(`select t::text as text from ${name} t`);
        if (rows.some((row) => pattern.test(row.text))) matching.push(name);
      }
      return matching;
    },
    /** The record of what admins did outlives an erase, and holds only the id. */
    tablesWithConversation: () =>
      names(`select table_name as name from information_schema.columns
        where table_schema = 'public' and column_name = 'conversation_id' and table_name <> 'ce_admin_action'`),
    /** Each run's history as the server holds it, with its bytes read as text. */
    async rawHistories(id: string, atLeast: number) {
      const runs = await until(async () => {
        const found = [];
        for await (const run of temporal.workflow.list({ query: `WorkflowId = "${id}"` })) found.push(run);
        return found.length >= atLeast && found;
      }, 30_000);
      const histories = runs.map(({ runId }) =>
        temporal.workflow
          .getHandle(id, runId)
          .fetchHistory()
          .then(textIn, () => ''),
      );
      return await Promise.all(histories);
    },
  };
}

function textIn(value: unknown): string {
  if (value instanceof Uint8Array) return Buffer.from(value).toString();
  return typeof value === 'object' && value ? Object.values(value).map(textIn).join(' ') : String(value);
}
