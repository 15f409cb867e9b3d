import { randomBytes } from 'node:crypto';
import { expect, it, onTestFinished } from 'vitest';
import { startCards } from '../../seeds/block-card/service.ts';
import { verifyReply } from '../../src/exports/webhook.ts';
import { turnkeep } from '../support/cli.ts';
import { conversationAt, http } from '../support/conversation.ts';
import { deploy } from '../support/deployment.ts';
import { serve } from '../support/http-server.ts';
import { hasDatabaseServer, NO_POSTGRES, sharedDatabase } from '../support/postgres.ts';
import { startStack } from '../support/stack.ts';
import { until } from '../support/until.ts';

const SECRET = `whsec_${randomBytes(32).toString('base64')}`;
const envFor = ({ url }) => ({ TURNKEEP_WEBHOOK_URL: url, TURNKEEP_WEBHOOK_SECRET: SECRET });
const bodies = ({ seen }) => seen.map(({ body, headers }) => verifyReply(body, headers, SECRET));

it('delivers replies with their choices, key and variables, those that nobody asked for too', async () => {
  const [receiver, cards] = [await serve(), await startCards()];
  const env = { ...envFor(receiver), CARDS_API_URL: cards.url };
  const stack = await startStack({ packs: ['seeds/block-card'], env });
  onTestFinished(() => stack.stop().then(cards.close));
  const chat = stack.conversation();
  const customer = { id: 'customer-1', claims: { tier: 'gold' } };
  for (const message of ['I lost my card', '1234', '1'])
    await chat.say(message, { customer, messageId: message });
  await http(`${stack.url}/api/v1/admin/handoffs/reply`, { conversationId: chat.id, text: 'Can I help?' });
  // With an operator, the user's message gets no reply, and so no delivery.
  await chat.say('Yes please', { customer });
  await http(`${stack.url}/api/v1/admin/handoffs/reply`, { conversationId: chat.id, text: 'One moment.' });

  await until(() => receiver.seen.length === 5);
  const [, listing, question, unasked, last] = bodies(receiver);
  expect(listing.choices[0]).toEqual({
    id: expect.any(String),
    label: expect.stringMatching(/^Visa/),
    number: 1,
  });
  expect(question).toMatchObject({
    conversationId: chat.id,
    turn: 3,
    customer: { id: 'customer-1' },
    messageId: '1',
    event: null,
    text: `Block ${listing.choices[0].label}?`,
    expects: { kind: 'confirmation' },
    responseKey: expect.any(String),
    variables: { 'card.label': listing.choices[0].label },
  });
  expect(unasked).toMatchObject({
    messageId: null,
    event: 'operator',
    from: 'operator',
    text: 'Can I help?',
  });
  expect(last).toMatchObject({ turn: 6, text: 'One moment.' });
  expect(JSON.stringify(bodies(receiver))).not.toMatch(/last4|gold/);
});

it('sends a reply again after its worker is killed, and lets an operator skip one', async ({ skip }) => {
  skip(!hasDatabaseServer, NO_POSTGRES);
  let answer = undefined;
  const receiver = await serve(({ body }) =>
    answer && JSON.parse(body).turn === 2 ? { status: 400 } : answer,
  );
  const database = await sharedDatabase();
  const deployment = await deploy(database.url);
  onTestFinished(() => deployment.stop().then(database.remove));
  const cli = async (...args) =>
    (await turnkeep(['deliveries', ...args], { DATABASE_URL: database.url }).ended).output;

  const worker = await deployment.startWorker(envFor(receiver));
  const chat = conversationAt(deployment.url);
  for (const message of ['Hi', 'Hi', 'Hi']) await chat.say(message);
  await until(() => receiver.seen.length > 0);
  await worker.stop('SIGKILL');
  answer = {};
  await deployment.startWorker(envFor(receiver));

  await until(async () => (await http(`${deployment.url}/api/v1/admin/deliveries`)).body[0]?.turn === 2);
  const [lost, again] = bodies(receiver);
  expect(again).toEqual(lost);
  expect(await cli('list')).toMatch(new RegExp(`${chat.id} turn 2\n.*HTTP 400`));
  expect(await cli('skip', chat.id, 'two')).toContain('turn must be a turn number');
  expect(await cli('skip', chat.id, '2')).toContain('skipped');
  await until(() => bodies(receiver).at(-1).turn === 3);
  expect(await cli('retry')).toContain('0');
});
