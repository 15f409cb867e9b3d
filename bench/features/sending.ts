/** Messages through each interface, and under each setting that adds work to a turn. */
import assert from 'node:assert';
import { randomBytes, randomInt, randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { inTurn, median, timed, type Figure } from '../figures.ts';
import { details, edit, opening } from '../loan-messages.ts';
import { userAt } from '../user.ts';
import { payment, writePack } from './packs.ts';
import type { Site } from './site.ts';
import { scaled, times } from './sizes.ts';

/** Gives the reply's text. */
type Send = (conversationId: string, message: string) => Promise<string>;

const TURNS = 5;

const overHttp =
  (url: string): Send =>
  async (conversationId, message) =>
    (await userAt(url).say(message, { conversationId })).payload.value;

/** New conversations, all at once, each of five turns that make no call. */
async function crowd(way: string, send: Send): Promise<Figure> {
  const converse = async () => {
    const id = randomUUID();
    await send(id, opening());
    await send(id, details());
    for (const text of await inTurn(TURNS - 2, () => send(id, edit()))) assert.match(text, /Please confirm/);
  };
  const run = (size: number) => Promise.all(times(size, converse));
  await run(10);
  return await scaled(`${TURNS} turns each, ${way}`, [4, 'at once'], (size) => timed(() => run(size)));
}

export async function* send(site: Site): AsyncGenerator<Figure> {
  const url = await site.serve();
  const built = (name: string) => import(`../../dist/exports/${name}.js`);
  const through =
    (client: { send(request: object): Promise<{ payload: { value: string } }> }): Send =>
    async (conversationId, message) =>
      (await client.send({ conversationId, message })).payload.value;
  yield await crowd('HTTP', overHttp(url));
  yield await crowd('`TurnkeepClient`', through(new (await built('client')).TurnkeepClient({ url })));

  const { client, stop } = await (await built('index')).connectClient({ env: site.env });
  const signal = (workflowId: string, message: string, messageId = randomUUID()) =>
    site.temporal.workflow.signalWithStart('conversation', {
      workflowId,
      taskQueue: 'turnkeep',
      signal: 'userTurn',
      signalArgs: [{ messageId, message }],
    });
  /** The last of these messages' replies, as the stream announces it. */
  const answered = async (id: string, count: number, start: () => Promise<unknown>): Promise<string> => {
    for await (const { event, data } of client.stream(id, { stages: ['ASSISTANT_OUTPUT'] })) {
      if (event === 'CONNECTED') await start();
      else if (--count === 0) return JSON.stringify(data.payload);
    }
    throw new Error('The stream ended early.');
  };
  try {
    yield await crowd('`connectClient`', through(client));
    yield await crowd('direct signal', (id, message) => answered(id, 1, () => signal(id, message)));
    const ways = {
      '`connectClient`': (conversationId: string, message: string) =>
        client.send({ conversationId, message }, 0),
      'direct signal': signal,
    };
    for (const [way, post] of Object.entries(ways)) {
      yield await scaled(`A backlog in one conversation, ${way}`, [10, 'messages'], (size) => {
        const id = randomUUID();
        const texts = [opening(), details(), ...times(size - 2, edit)];
        return timed(() => answered(id, size, () => inTurn(size, () => post(id, texts.shift()!))));
      });
    }
  } finally {
    await stop();
  }
}

export async function* sensitive(site: Site): AsyncGenerator<Figure> {
  const word = () =>
    randomInt(8)
      ? randomBytes(4)
          .toString('base64')
          .replace(/[^a-z]/gi, 'e')
      : randomInt(1e6);
  const prose = (length: number) => times(length, word).join(' ').slice(0, length);
  const card = () => times(16, () => randomInt(1, 10)).join('');
  for (const [kind, marked] of Object.entries({ ordinary: false, sensitive: true })) {
    const url = await site.serve(writePack(site.folder, kind, { 'pack.yaml': payment(marked) }));
    const payer = async () => {
      const user = userAt(url);
      for (const text of ['pay a bill', card(), '40']) await user.say(text);
      return user;
    };
    yield await scaled(`One message, ${kind} slots`, [1600, 'characters'], async (size) =>
      median(await inTurn(3, () => payer().then((user) => timed(() => user.say(prose(size)))))),
    );
    yield await scaled(`A new card number each turn, ${kind} slots`, [15, 'turns'], async (size) => {
      const user = await payer();
      return await timed(() => inTurn(size, () => user.say(`change the card number to ${card()}`)));
    });
  }
}

export async function* encryption(site: Site): AsyncGenerator<Figure> {
  const url = await site.serve(undefined, { TURNKEEP_ENCRYPTION_KEYS: randomBytes(32).toString('base64') });
  yield await crowd('HTTP, encrypted, on a new worker', overHttp(url));
}

export async function* webhook(site: Site): AsyncGenerator<Figure> {
  const replies = new EventEmitter().setMaxListeners(0);
  const receiver = createServer((request, response) => {
    void json(request).then((reply: { conversationId: string; text: string }) => {
      response.end();
      replies.emit(reply.conversationId, reply.text);
    });
  }).listen(0, '127.0.0.1');
  await once(receiver, 'listening');
  try {
    const url = await site.serve(undefined, {
      TURNKEEP_WEBHOOK_URL: `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`,
      TURNKEEP_WEBHOOK_SECRET: `whsec_${randomBytes(32).toString('base64')}`,
    });
    yield await crowd('to the webhook, on a new worker', async (id, message) => {
      const [[text]] = await Promise.all([once(replies, id), overHttp(url)(id, message)]);
      return text;
    });
  } finally {
    receiver.close();
  }
}
