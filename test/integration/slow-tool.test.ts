import { expect, it, onTestFinished } from 'vitest';
import { writePack } from '../support/in-memory.ts';
import { startStack } from '../support/stack.ts';
import { until } from '../support/until.ts';

/** Two look-ups, of which `slow` answers only once it is released. */
async function startSite(maxAttempts: number, env = {}) {
  const slow = { running: 0, most: 0, made: 0, released: undefined, release: undefined };
  slow.released = new Promise((resolve) => (slow.release = resolve));
  Object.assign(globalThis, { slow });
  const names = ['slow', 'quick'];
  const flow = (name) => ({
    description: name,
    match: name,
    steps: [{ call: 'found', tool: name }, { say: 'Found.' }],
  });
  const pack = writePack({
    'pack.yaml': {
      flows: Object.fromEntries(names.map((name) => [name.toUpperCase(), flow(name)])),
      ce_mcp_tool: names.map((name) => ({
        tool_code: name,
        tool_group: 'LOOK',
        intent_code: name.toUpperCase(),
        state_code: 'ANY',
        safety: 'read',
        execution_timeout_ms: 170_000,
        retry_policy: { maxAttempts },
      })),
    },
    'extensions.ts': `export default { tools: {
      quick: () => ({}),
      async slow() {
        const { slow } = globalThis;
        slow.most = Math.max(slow.most, ++slow.running);
        await slow.released;
        slow.running--;
        slow.made++;
      },
    } };`,
  });
  const stack = await startStack({ packs: [pack], env });
  onTestFinished(() => (slow.release(), stack.stop()));
  return {
    slow,
    stack,
    async askSlowly(count: number) {
      const chats = Array.from({ length: count }, () => stack.conversation());
      for (const chat of chats) await chat.leave('slow', { messageId: 'm' });
      return chats;
    },
  };
}

async function repliesOf(chats) {
  const replies = new Set();
  for (const chat of chats) replies.add((await chat.replyTo('m')).payload.value);
  return [...replies];
}

it('serves another tool while more than 100 calls wait on a slow one', async () => {
  const { slow, stack, askSlowly } = await startSite(4);
  const chats = await askSlowly(110);
  await until(() => slow.running === 100);

  expect((await stack.conversation().say('quick')).payload.value).toBe('Found.');
  expect(slow.made).toBe(0);
  slow.release();
  expect(await repliesOf(chats)).toEqual(['Found.']);
  expect(slow.most).toBe(100);
});

it('holds a tool to its limit, and costs a call that finds the queue full no attempt', async () => {
  const { slow, stack, askSlowly } = await startSite(1, { TURNKEEP_CALL_LIMITS: 'slow=2' });
  const chats = await askSlowly(27);
  await until(async () =>
    (await (await fetch(`${stack.url}/metrics`)).text()).includes('queued{name="slow"} 25'),
  );
  const [late] = await askSlowly(1);
  await until(async () => {
    const { events } = await stack.client.workflow
      .getHandle(late.id)
      .fetchHistory()
      .catch(() => ({ events: [] }));
    return events.filter((event) => event.activityTaskCompletedEventAttributes).length >= 4;
  });

  slow.release();
  expect(await repliesOf([...chats, late])).toEqual(['Found.']);
  expect(slow).toMatchObject({ most: 2, made: 28 });
});
