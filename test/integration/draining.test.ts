import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { conversationAt, http } from '../support/conversation.ts';
import { SUBMIT } from '../support/loan.ts';
import { startStack, type Stack } from '../support/stack.ts';
import { STEPS } from '../support/test-bank.ts';

let stack: Stack;
beforeAll(async () => {
  stack = await startStack();
  await stack.publish((rows) => {
    for (const tool of rows.ce_mcp_tool) tool.execution_timeout_ms = 40_000;
    rows.ce_mcp_tool.find(({ tool_code }) => tool_code === SUBMIT).safety = 'once';
  });
});
afterAll(() => stack.stop());
beforeEach(() => stack.bank.forget());

async function waitingAt(url: string, step: string) {
  const chat = conversationAt(url);
  await chat.reachConfirmation();
  const held = stack.bank.hold(step);
  const answer = chat.post({ message: 'yes', messageId: 'yes' });
  await held.reached;
  return { chat, answer, release: held.release };
}

describe('a stopping gateway', () => {
  it('says that it is not ready, and still serves, for the delay', async () => {
    const url = await stack.addGateway({ drainDelayMs: 5000 });
    const stopped = stack.stopGateway(url);
    expect(await http(`${url}/readyz`)).toMatchObject({ status: 503, body: { status: 'draining' } });
    expect((await http(`${url}/healthz`)).status).toBe(200);
    const { status, headers } = await conversationAt(url).post({ message: 'Hi' });
    expect([status, headers.get('connection')]).toEqual([200, 'close']);
    await stopped;
    await expect(fetch(`${url}/healthz`)).rejects.toThrow();
  });

  it('ends its streams, and gives the reply to a caller who waits', async () => {
    const url = await stack.addGateway();
    const { chat, answer, release } = await waitingAt(url, 'applications');
    const stream = await chat.listen();
    const stopped = stack.stopGateway(url);
    expect(await stream.ended).toBe('cleanly');
    await sleep(1500);
    release();
    expect(await answer).toMatchObject({ status: 200, body: { state: 'COMPLETED' } });
    await stopped;
  });

  it('says that the message is pending when its own time is up', async () => {
    const url = await stack.addGateway({ drainMs: 100 });
    const { chat, answer, release } = await waitingAt(url, 'applications');
    await stack.stopGateway(url);
    expect((await answer).status).toBe(202);
    release();
    expect((await stack.conversation(chat.id).replyTo('yes')).state).toBe('COMPLETED');
  });
});

it("a stopping worker lets a read and a once write outlast Temporal's grace, and repeats neither", async () => {
  const calls = [await waitingAt(stack.url, 'applications'), await waitingAt(stack.url, 'debt')];
  const stopped = stack.stopWorker();
  await sleep(17_000);
  expect((await http(`${stack.url}/readyz`)).body.checks.worker).toBe(false);
  for (const { release } of calls) release();
  await stopped;
  await stack.startWorker();

  for (const { chat } of calls) expect((await chat.replyTo('yes')).state).toBe('COMPLETED');
  expect(stack.bank.steps()).toEqual([...STEPS, ...STEPS]);
});
