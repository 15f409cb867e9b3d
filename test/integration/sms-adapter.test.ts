import { randomBytes, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { smsAdapter, smsText } from '../../examples/sms-adapter/adapter.ts';
import { startCards } from '../../seeds/block-card/service.ts';
import { freePort } from '../support/free-port.ts';
import { serve } from '../support/http-server.ts';
import { startStack } from '../support/stack.ts';
import { until } from '../support/until.ts';

// The number makes the workflow id, and the tests share a Temporal server.
let nextNumber = 15555550100;
const SECRET = `whsec_${randomBytes(32).toString('base64')}`;
const [KEY, TOKEN] = [randomUUID(), randomUUID()];

/** Turnkeep, the adapter and a stand-in for the carrier, which sends each idempotency key's text once. */
async function startChannel() {
  const number = `+${nextNumber++}`;
  const phone = new Map<string, string>();
  const faults = { down: false, loseAnswers: 0 };
  const carrier = await serve(({ body, headers }, response) => {
    const { to, text } = JSON.parse(body);
    if (faults.down) return { status: 503 };
    if (headers.authorization !== `Bearer ${TOKEN}` || to !== number) return { status: 400 };
    phone.set(headers['idempotency-key'], text);
    return faults.loseAnswers-- > 0 ? void response.destroy() : {};
  });
  const [cards, port, gatewayPort] = [await startCards(), await freePort(), await freePort()];
  const url = `http://127.0.0.1:${port}`;
  const env = {
    CARDS_API_URL: cards.url,
    TURNKEEP_WEBHOOK_URL: `${url}/turnkeep`,
    TURNKEEP_WEBHOOK_SECRET: SECRET,
  };
  const stack = await startStack({ packs: ['seeds/block-card'], env });
  const startGateway = () => stack.addGateway({ port: gatewayPort, keys: { app: [KEY], admin: [] } });
  const adapter = smsAdapter({
    turnkeepUrl: `http://127.0.0.1:${gatewayPort}`,
    turnkeepKey: KEY,
    webhookSecret: SECRET,
    idSecret: 'for ids',
    carrierUrl: carrier.url,
    carrierToken: TOKEN,
  });
  await adapter.listen({ host: '127.0.0.1', port });
  onTestFinished(async () => {
    await stack.stop();
    await Promise.all([adapter.close(), cards.close()]);
  });

  const written = (text) => ({ id: randomUUID(), from: number, text, sentAt: new Date().toISOString() });
  const pass = async (sms, token = TOKEN) => {
    const headers = { 'content-type': 'application/json', authorization: `Bearer ${token}` };
    return (await fetch(`${url}/carrier`, { method: 'POST', headers, body: JSON.stringify(sms) })).status;
  };
  const received = async (count) => {
    const text = await until(() => [...phone.values()][count - 1]);
    // Nobody answers within the millisecond.
    await sleep(5);
    return text;
  };
  const say = async (text) => {
    const next = phone.size + 1;
    expect(await pass(written(text))).toBe(204);
    return await received(next);
  };
  const writes = () => cards.calls.filter(({ method }) => method === 'POST').map(({ path }) => path);
  return { number, url, stack, carrier, faults, phone, startGateway, written, pass, received, say, writes };
}

it('holds a conversation through duplicates and failures, and a delayed "yes" confirms nothing newer', async () => {
  const { number, stack, carrier, faults, phone, startGateway, written, pass, received, say, writes } =
    await startChannel();

  // Turnkeep is down, so the carrier keeps the text. Later it sends it more than once.
  const first = written('I lost my card');
  expect(await pass(first)).toBe(503);
  await startGateway();
  expect(await Promise.all([pass(first), pass(first)])).toEqual([204, 204]);
  expect(await received(1)).toBe('What is your customer number?');
  expect(await pass(first)).toBe(204);

  // The carrier sends the text but its answer is lost, so Turnkeep delivers again.
  faults.loseAnswers = 1;
  expect(await say('1234')).toMatch(/^Which card\?\n1\. Visa ending \d+\n2\. [^\n]+(\n3\. [^\n]+)?$/);
  await until(() => carrier.seen.length === 3);
  expect(await say('1')).toMatch(/^Block Visa/);

  // The user says "yes" twice, and the second arrives after the next question.
  const delayed = written('yes');
  expect(await say('yes')).toMatch(/is blocked\. Order a replacement\?/);
  expect(await pass(delayed)).toBe(204);
  expect(await received(5)).toMatch(/Order a replacement\?/);
  expect(writes()).toEqual([expect.stringMatching(/block$/)]);

  expect(await say('yes')).toBe('Your replacement is on its way.');
  expect(writes()).toHaveLength(2);
  expect(phone.size).toBe(6);
  expect(await stack.database.query('select owner, turn from ce_conversation')).toEqual([
    { owner: number, turn: 6 },
  ]);
});

it('takes no "yes" for a question that the carrier has not been given yet', async () => {
  const { carrier, faults, startGateway, written, pass, received, say, writes } = await startChannel();
  await startGateway();
  for (const text of ['I lost my card', '1234', '1']) await say(text);

  faults.down = true;
  await pass(written('yes'));
  await until(() => carrier.seen.length === 4);
  await sleep(200);
  await pass(written('yes'));
  faults.down = false;
  expect(await received(4)).toMatch(/is blocked/);
  expect(await received(5)).toMatch(/Order a replacement\?/);
  expect(writes()).toHaveLength(1);
});

it('refuses what neither the carrier nor Turnkeep sent', async () => {
  const { number, url, carrier, written, pass } = await startChannel();
  expect(await pass(written('Hi'), 'wrong')).toBe(401);
  expect(await pass({ ...written('Hi'), from: 'someone' })).toBe(400);
  const unsigned = await fetch(`${url}/turnkeep`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ conversationId: `sms:${number}`, text: 'Hi', choices: [] }),
  });
  expect([unsigned.status, carrier.seen.length]).toEqual([401, 0]);
});

it('numbers choices that the text only names', () => {
  const choices = ['a loan', 'a card'].map((label, index) => ({ id: label, label, number: index + 1 }));
  expect(smsText({ text: 'Which?', choices })).toBe('Which?\n1. a loan\n2. a card');
});
