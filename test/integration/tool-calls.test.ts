import { pino } from 'pino';
import { expect, it, onTestFinished } from 'vitest';
import { serve } from '../support/http-server.ts';
import { writePack } from '../support/in-memory.ts';
import { serveMcp } from '../support/mcp.ts';
import { startStack } from '../support/stack.ts';

/** A pack whose one flow, begun by "check", calls each of these reads in turn. */
async function stackWith(connections: object, tools: Record<string, any>, options = {}) {
  const scope = { intent_code: 'CHECK', state_code: 'IDLE' };
  const entries = Object.entries(tools);
  const pack = writePack({
    'pack.yaml': {
      connections,
      ce_intent: [{ intent_code: 'CHECK', description: 'Check' }],
      ce_intent_classifier: [{ ...scope, rule_type: 'CONTAINS', pattern: 'check' }],
      ce_response: [
        {
          ...scope,
          output_format: 'TEXT',
          response_type: 'EXACT',
          exact_text: '{{context.mcp.finalAnswer}}',
        },
      ],
      ce_mcp_tool: entries.map(([tool_code, { args, ...row }]) => ({
        ...scope,
        tool_code,
        tool_group: 'API',
        safety: 'read',
        ...row,
      })),
      ce_mcp_planner: [
        {
          ...scope,
          plan: { steps: entries.map(([tool, { args }]) => ({ tool, as: tool, args })), answer: 'Checked.' },
        },
      ],
    },
  });
  const stack = await startStack({ packs: [pack], ...options });
  onTestFinished(() => stack.stop());
  return stack;
}

it('keeps secrets out of the history, the audit, every table and the log', async () => {
  const env = { KEY: 'the-api-key-1', ID: 'app', SECRET: 'the-client-secret-2', TOKEN: 'the-mcp-token-3' };
  const issued = 'the-issued-token-4';
  const issuer = await serve(() => ({ body: { access_token: issued } }));
  const echo = await serve(({ headers }) => ({
    status: echo.seen.length === 1 ? 500 : 200,
    body: { headers, issuerSaw: echo.seen.length > 2 && issuer.seen },
  }));
  const mcp = await serveMcp(undefined, (message, response) => {
    if (message?.method !== 'tools/call') return false;
    const error = { code: -32603, message: `Bad token ${env.TOKEN}` };
    return !!response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify({ jsonrpc: '2.0', id: message.id, error }));
  });
  const lines: string[] = [];
  const stack = await stackWith(
    {
      keyed: { baseUrl: echo.url, auth: { type: 'apiKey', keyEnv: 'KEY' } },
      oauth: {
        baseUrl: echo.url,
        auth: { type: 'oauth2', tokenUrl: issuer.url, clientIdEnv: 'ID', clientSecretEnv: 'SECRET' },
      },
      mcp: { ...mcp.connection, auth: { type: 'bearer', tokenEnv: 'TOKEN' } },
    },
    {
      first: { connection: 'keyed', request: 'GET /a' },
      second: { connection: 'oauth', request: 'POST /b', safety: 'once', needs_confirmation: false },
      third: { connection: 'mcp', tool_group: 'MCP', retry_policy: { maxAttempts: 2 } },
    },
    { env, log: pino({ level: 'trace' }, { write: (line) => lines.push(line) }) },
  );
  const chat = stack.conversation();
  const reply = await chat.say('check');
  expect(mcp.sent('tools/call')).toHaveLength(2);

  const tables = await stack.database.query<any>(
    `select tablename from pg_tables where schemaname = 'public'`,
  );
  const stored = await Promise.all(
    tables.map(({ tablename }) => stack.database.query(`select t::text from ${tablename} t`)),
  );
  const { events } = await stack.client.workflow.getHandle(chat.id).fetchHistory();
  const history = JSON.stringify(events.map((event) => textIn(event)));
  for (const place of [history, JSON.stringify(stored)]) expect(place).toContain('Bad token [secret]');
  const all = JSON.stringify([reply, await chat.audit(), stored, history, lines]);
  for (const secret of [env.KEY, env.SECRET, env.TOKEN, issued, btoa(`app:${env.SECRET}`)])
    expect(all).not.toContain(secret);
});

/** Every text in a history event, its payloads' bytes included. */
function textIn(value: unknown): string[] {
  if (value instanceof Uint8Array) return [Buffer.from(value).toString()];
  return value && typeof value === 'object' ? Object.values(value).flatMap(textIn) : [String(value)];
}

it('retries as Retry-After allows, and says in the journal whether a failure is final', async () => {
  const busy = (seconds: number) => ({ status: 429, headers: { 'retry-after': `${seconds}` } });
  let answers = [];
  const api = await serve(() => answers.shift());
  const stack = await stackWith(
    { api: { baseUrl: api.url } },
    // With this policy alone, the second attempt would come after the test's end.
    {
      first: {
        connection: 'api',
        request: 'GET /a',
        retry_policy: { maxAttempts: 2, initialBackoffMs: 600_000 },
      },
    },
  );
  const outcomeOf = async (...given: object[]) => {
    answers = given;
    const chat = stack.conversation();
    await chat.say('check');
    expect(answers).toEqual([]);
    const [{ journal }] = await stack.database.query<any>(
      'select journal from ce_inbox where conversation_id = $1',
      [chat.id],
    );
    return Object.values<any>(journal.entries)[0].outcome;
  };

  expect((await outcomeOf(busy(1), {})).kind).toBe('succeeded');
  expect((await outcomeOf({ status: 422 })).error).toMatchObject({ status: 422, final: true });
  expect((await outcomeOf(busy(1), { status: 503 })).error).toMatchObject({ status: 503, final: false });
  expect((await outcomeOf(busy(86_400))).error).toMatchObject({ status: 429, final: false });
});

it("streams an MCP tool's progress while it runs", async () => {
  const request = { tool: 'trigger-long-running-operation' };
  const stack = await stackWith(
    { mcp: (await serveMcp()).connection },
    {
      slow: {
        connection: 'mcp',
        tool_group: 'MCP',
        request,
        args: { duration: 4, steps: 4 },
        execution_timeout_ms: 60_000,
      },
    },
  );
  const chat = stack.conversation();
  const stream = await chat.listen();
  const message = await chat.leave('check');
  const { data } = await stream.hears('VERBOSE');
  expect(data).toMatchObject({
    turn: 1,
    verbose: { text: '25%', level: 'INFO', toolCode: 'slow', intent: 'CHECK' },
  });
  expect((await chat.history())[0].reply).toBeNull();
  expect((await chat.replyTo(message)).payload.value).toBe('Checked.');
});
