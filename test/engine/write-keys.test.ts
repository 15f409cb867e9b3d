import { expect, it } from 'vitest';
import { configOf, converse, failing, inTurn } from '../support/in-memory.ts';

const config = configOf('test/packs/wire');

async function wire(send = {}) {
  const chat = converse(await config, { tools: { 'wire.hold': {}, 'wire.release': {}, 'wire.send': send } });
  return {
    ...chat,
    keys: () => chat.calls.filter(({ name }) => name === 'wire.send').map(({ writeKey }) => writeKey),
  };
}

/** The conversation as it was before its first turn, with the same nonce, as after a restore. */
function restore({ conversation }) {
  Object.assign(conversation, { state: null, turn: 0 });
  conversation.writes.clear();
}

it.each([
  ['other values', 'wire 900', 'first-yes', 2],
  ['another yes', 'wire 50', 'second-yes', 2],
  ['the same yes to the same values', 'wire 50', 'first-yes', 1],
])('after a restore, %s make so many keys in all', async (_case, request, id, count) => {
  const chat = await wire({ id: 'W-1' });
  await chat.say('wire 50');
  await chat.say('yes', { id: 'first-yes' });
  restore(chat);
  await chat.say(request);
  await chat.say('yes', { id });
  expect(chat.keys()).toHaveLength(2);
  expect(new Set(chat.keys()).size).toBe(count);
});

it('stays the same through a retry and a renewed yes', async () => {
  const chat = await wire(inTurn(failing('none', 503), failing('none', 503), { id: 'W-1' }));
  await chat.sayAll('wire 50', 'yes', 'try again', 'human', 'cancel');
  expect((await chat.say('yes')).text).toBe('Wired, as W-1.');
  expect(chat.keys()).toHaveLength(3);
  expect(new Set(chat.keys()).size).toBe(1);
});

it('is not sent on a hasty yes, however often that comes', async () => {
  const chat = await wire({ id: 'W-1' });
  await chat.say('wire 50');
  for (let count = 0; count < 2; count++)
    expect((await chat.say('yes', { hasty: true })).text).toBe('To be sure, I need to ask again. Wire 50?');
  expect((await chat.say('yes')).text).toBe('Wired, as W-1.');
});
