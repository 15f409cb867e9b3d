import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { listOutcomes } from '../../src/client/outcomes.ts';
import { holdAfterRestore } from '../../src/store/writes/restore.ts';
import { writePack } from '../support/in-memory.ts';
import { startStack } from '../support/stack.ts';

const CODE = '902817';
const steps = [
  { confirm: 'Pay the bill?' },
  { collect: 'code', pattern: '^[0-9]{6}$', secret: true, ask: 'Your code?' },
  {
    call: 'verify',
    http: 'api POST /verify',
    args: { code: 'code' },
    transient: true,
    reject: [{ if: '!verify.valid', say: 'Wrong code.', clear: ['code'] }],
  },
  { call: 'pay', http: 'api POST /pay', args: {} },
  { say: 'Paid.' },
];

/** It keeps its answer under each key, as such services do, and can hang up after doing so. */
const bank = { hangsUp: false, answers: new Map(), paid: 0 };
const server = createServer(async (request, response) => {
  const { code } = JSON.parse((await text(request)) || '{}');
  const key = request.headers['idempotency-key'];
  if (request.url === '/pay') bank.paid++;
  if (!bank.answers.has(key)) bank.answers.set(key, { valid: code === CODE, code: Number(code) });
  if (bank.hangsUp) request.socket.destroy();
  else response.setHeader('content-type', 'application/json').end(JSON.stringify(bank.answers.get(key)));
});

let stack;
beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const pack = {
    connections: { api: { baseUrlEnv: 'API' } },
    flows: { BILL: { description: 'A bill', match: 'bill', steps } },
  };
  const env = { API: `http://127.0.0.1:${(server.address() as any).port}` };
  stack = await startStack({ packs: [writePack({ 'pack.yaml': pack })], env });
});
afterAll(async () => {
  await stack.stop();
  server.close().closeAllConnections();
});

it('takes an unanswered check of a code for a failure, and checks the next code afresh', async () => {
  const chat = stack.conversation();
  const say = async (message: string) => (await chat.say(message)).payload.value;
  for (const message of ['my bill', 'yes']) await say(message);
  bank.hangsUp = true;
  expect(await say(CODE)).toMatch(/^I couldn't finish that just now/);
  expect(await listOutcomes(stack.database, {})).toEqual([]);

  bank.hangsUp = false;
  await say(CODE);
  await say('try again');
  expect(await say('111111')).toBe('Wrong code. Your code?');
  expect(bank.paid).toBe(0);
  expect(await say(CODE)).toBe('Paid.');
  expect(await stack.database.query(`select from ce_inbox t where t::text ~ '[^0-9.]${CODE}[^0-9]'`)).toEqual(
    [],
  );
});

it('checks a code in a conversation that is held after a restore, and holds only the payment', async () => {
  const chat = stack.conversation();
  const paid = bank.paid;
  await chat.say('my bill');
  await holdAfterRestore(stack.database);
  for (const message of ['yes', 'yes', CODE]) await chat.say(message);
  expect(await listOutcomes(stack.database, {})).toMatchObject([{ tool: 'bill.pay' }]);
  expect(bank.paid).toBe(paid);
});
