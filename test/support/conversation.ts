import { randomUUID } from 'node:crypto';
import { createParser } from 'eventsource-parser';
import { until } from './until.ts';

export const LOAN_TURNS = [
  'Hi',
  'I need a loan for my customer',
  'customer id 1234, 35000, 24 months',
  'Ohh wait, I missed one zero. Change amount to 350000.',
  'Looks good, go ahead.',
];

export async function http(url: string, body?: unknown, headers = {}) {
  const response = await fetch(url, {
    method: body === undefined ? 'GET' : 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body),
  });
  return { status: response.status, headers: response.headers, body: (await response.json()) as any };
}

/** Each page's body, following the Link header. */
export async function pages(url: string, relation: 'next' | 'prev'): Promise<any[]> {
  const { body, headers } = await http(url);
  const link = new RegExp(`<([^>]*)>; rel="${relation}"`).exec(headers.get('link') ?? '')?.[1];
  return [body, ...(link ? await pages(new URL(link, url).href, relation) : [])];
}

/** Opens an event stream, and resolves once it says CONNECTED. */
export async function listen(url: string, headers = {}) {
  const leaving = new AbortController();
  const response = await fetch(url, { headers, signal: leaving.signal });
  if (!response.ok) throw new Error(`${response.status} ${await response.text()}`);
  const events: { id?: string; event?: string; data: any }[] = [];
  const comments: string[] = [];
  const parser = createParser({
    onEvent: ({ id, event, data }) => events.push({ id, event, data: JSON.parse(data) }),
    onComment: (comment) => comments.push(comment),
  });
  const sink = new WritableStream({ write: (text) => parser.feed(text) });
  const ended = response
    .body!.pipeThrough(new TextDecoderStream())
    .pipeTo(sink)
    .then(
      () => 'cleanly',
      () => 'abruptly',
    );
  const named = (name: string) => events.filter(({ event }) => event === name);
  const hears = (name: string, count = 1) => until(() => named(name)[count - 1], 30_000);
  await hears('CONNECTED');
  return { headers: response.headers, events, comments, named, hears, ended, close: () => leaving.abort() };
}

/** One conversation, as an app would hold it over HTTP. */
export function conversationAt(gatewayUrl: string, id: string = randomUUID()) {
  const api = `${gatewayUrl}/api/v1/conversation`;
  const post = (fields: object, headers = {}) =>
    http(`${api}/message`, { conversationId: id, ...fields }, headers);
  const replyTo = (messageId: string) =>
    until(async () => {
      const { status, body } = await http(`${api}/${id}/message/${encodeURIComponent(messageId)}`);
      return status === 200 && body;
    });
  const accepted = async (message: string, fields: object, headers: object) => {
    const { status, body } = await post({ message, ...fields }, headers);
    if (status > 202) throw new Error(`${status} ${JSON.stringify(body)}`);
    return body;
  };
  /** Sends a message and gives its reply, however long that takes. */
  const say = async (message: string, fields = {}) => {
    const answer = await accepted(message, fields, {});
    return answer.pending ? await replyTo(answer.messageId) : answer;
  };
  return {
    id,
    post,
    say,
    replyTo,
    /** Gives the message's id as soon as it is accepted. */
    leave: async (message: string, fields = {}): Promise<string> =>
      (await accepted(message, fields, { prefer: 'respond-async' })).messageId,
    /** The whole trail, however many pages it takes. */
    audit: async (): Promise<any> => (await pages(`${api}/audit/${id}?after=0`, 'next')).flat(),
    history: async () => (await http(`${api}/history/${id}`)).body,
    listen: (headers = {}, query = '') => listen(`${api}/stream/${id}${query}`, headers),
    trace: async () => (await http(`${api}/audit/${id}/trace`)).body,
    /** Two turns, which end with the request to confirm. */
    async reachConfirmation() {
      await say(LOAN_TURNS[1]!);
      return await say(LOAN_TURNS[2]!);
    },
  };
}
