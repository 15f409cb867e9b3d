import { pino } from 'pino';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { http } from '../support/conversation.ts';
import { SUBMIT } from '../support/loan.ts';
import { startStack, type Stack } from '../support/stack.ts';

let stack: Stack;
const lines: string[] = [];
beforeAll(async () => {
  stack = await startStack({ log: pino({}, { write: (line) => lines.push(line) }) });
});
afterAll(() => stack.stop());

const scrape = async (url = stack.url) => (await (await fetch(`${url}/metrics`)).text()).split('\n');

it('asks for an admin key once keys are set', async () => {
  const [app, admin] = ['a'.repeat(32), 'b'.repeat(32)];
  const url = await stack.addGateway({ keys: { app: [app], admin: [admin] } });
  const statuses = [];
  for (const key of ['', app, admin])
    statuses.push((await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${key}` } })).status);
  expect(statuses).toEqual([401, 403, 200]);
});

it('shows an unknown write, and whatever else waits', async () => {
  await stack.publish(
    (rows) => (rows.ce_mcp_tool.find(({ tool_code }) => tool_code === SUBMIT).safety = 'once'),
  );
  const chat = stack.conversation();
  await chat.reachConfirmation();
  stack.bank.fail('applications', 500, 1);
  await chat.say('yes');
  await stack.stopWorker();
  await stack.conversation().leave('Hi');
  const since = Date.now() - 3_600_000;
  await stack.database.query(
    'update ce_conversation set attention = $2::text::jsonb where conversation_id = $1',
    [chat.id, JSON.stringify(['approval', 'approval', 'handoff'].map((kind) => ({ kind, since })))],
  );
  await stack.database.query(
    `insert into ce_outbox (conversation_id, turn, status) values ($1, 1, 'delivered'), ($1, 2, 'owed')`,
    [chat.id],
  );

  expect(await scrape()).toEqual(
    expect.arrayContaining([
      `turnkeep_tool_calls_total{tool="${SUBMIT}",outcome="unknown"} 1`,
      'turnkeep_waiting{kind="unknown_write"} 1',
      'turnkeep_waiting{kind="message"} 1',
      'turnkeep_waiting{kind="delivery"} 1',
      'turnkeep_waiting{kind="approval"} 2',
      'turnkeep_waiting{kind="handoff"} 1',
      expect.stringMatching(/^turnkeep_oldest_waiting_seconds\{kind="handoff"\} 3[67]\d\d\b/),
      'turnkeep_workers 0',
    ]),
  );
});

it('still answers when the database does not, and logs a fault without its message', async () => {
  const query = () => Promise.reject(Object.assign(new Error('bad value "SECRET"'), { code: '22P02' }));
  const url = await stack.addGateway({ on: { ...stack.database, query } });
  expect(await scrape(url)).toContain('turnkeep_database_up 0');

  expect((await http(`${url}/api/v1/conversation/message`, { message: 'Hi' })).status).toBe(500);
  expect(lines.map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ msg: 'A request failed', fault: expect.objectContaining({ code: '22P02' }) }),
  );
  expect(lines.join('')).not.toContain('SECRET');
});
