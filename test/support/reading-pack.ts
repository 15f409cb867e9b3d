import { configOf, converse } from './in-memory.ts';

/** Monday, 7 January 2030, at noon. */
export const NOON = Date.parse('2030-01-07T12:00:00Z');

const config = await configOf('test/cases/reading');
const named = (names) => names.map((name) => ({ id: name.toLowerCase(), name }));

/** A conversation with the flows of the reading cases. `items` are what the shop offers. */
export function readingChat({ items = ['Desk Lamp', 'Laptop', 'Wall Clock'], ...options }: any = {}) {
  const lists = { 'pay.payees': ['Mum', 'Rent', 'Dana Cole'], 'stop.subs': ['Music'], 'pick.items': items };
  const tools = Object.fromEntries(
    [...config.toolByCode.values()].map(({ code }) => [code, lists[code] ? named(lists[code]) : {}]),
  );
  const chat = converse(config, { tools, now: () => NOON, ...options });
  return {
    ...chat,
    slots: () => chat.conversation.state.run.slots,
    writes: () => chat.calls.filter(({ writeKey }) => writeKey),
  };
}

/** The conversation after messages that are written as "pay / Mum / 50", and its last reply. */
export async function after(messages, options?) {
  const chat = readingChat(options);
  return { ...chat, reply: await chat.sayAll(...messages.split(' / ')) };
}
