/** Server-sent events, over real sockets. The listeners share this process, and only search what they get. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { timed, type Figure } from '../figures.ts';
import { editorAt } from '../user.ts';
import type { Site } from './site.ts';
import { atBothSizes, growth, medianMs, times, type Size } from './sizes.ts';

const LISTENERS: Size = [100, 'listeners'];
const REPLY = 'event: ASSISTANT_OUTPUT\n';

export async function listen(url: string, id: string, query = '') {
  const request = get(`${url}/api/v1/conversation/stream/${id}${query}`, { agent: false });
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  const chunks = response.setEncoding('latin1')[Symbol.asyncIterator]();
  let unread = '';
  async function pass(mark: string): Promise<void> {
    while (!unread.includes(mark)) {
      const { done, value } = await chunks.next();
      if (done) throw new Error('The stream ended early.');
      unread = unread.slice(-mark.length) + value;
    }
    unread = unread.slice(unread.indexOf(mark) + mark.length);
  }
  await pass('event: CONNECTED\n');
  return { nextReply: () => pass(REPLY), close: () => void chunks.return!() };
}

export async function* stream(site: Site): AsyncGenerator<Figure> {
  const url = await site.serve();
  const { id, turn } = await editorAt(url);
  const taken = await atBothSizes(LISTENERS, async (size) => {
    const began = performance.now();
    const others = await Promise.all(times(size, () => listen(url, randomUUID())));
    const connect = performance.now() - began;
    const beside = await medianMs(21, turn);
    for (const one of others) one.close();

    const all = await Promise.all(times(size, () => listen(url, id)));
    const heard = () => Promise.all([turn(), ...all.map((one) => one.nextReply())]);
    await timed(heard);
    const fanOut = await medianMs(7, heard);
    for (const one of all) one.close();
    return {
      'SSE: connect, each to its own conversation': connect,
      'SSE: a turn of another conversation meanwhile': beside,
      "SSE: one turn's events reach every listener": fanOut,
    };
  });
  for (const name of Object.keys(taken[0]))
    yield growth(
      name,
      LISTENERS,
      taken.map((one) => one[name]),
    );
}
