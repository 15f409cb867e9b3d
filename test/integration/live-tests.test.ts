import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { turnkeep } from '../support/cli.ts';
import { startServices } from '../support/flows.ts';
import { freePort } from '../support/free-port.ts';
import { writePack } from '../support/in-memory.ts';
import { startStack } from '../support/stack.ts';

let services, stack;
beforeAll(async () => {
  services = await startServices();
  stack = await startStack({ packs: ['seeds'], env: services.env });
});
afterAll(() => Promise.all([stack.stop(), services.close()]));

const live = (path) => turnkeep(['test', path, '--live', stack.url]).ended;
const liveTurn = (turn) => live(writePack({ 'a.test.yaml': `tests: [{ name: a, turns: [${turn}] }]` }));

describe('turnkeep test --live', () => {
  it("runs the example packs' tests, and says what could not hold", async () => {
    const { code, output } = await live('seeds');
    expect(code, output).toBe(0);
    expect(output).toMatch(/ok {3}collects the values.*\n.*The real tools answered.*\n.*Not checked.*calls/);
    expect(output).toMatch(/skip declines a low rating\n.*scripted tool results/);
    expect(output).toMatch(/skip asks again when the yes comes too late\n.*clock/);
    expect(services.payments.transfers).toHaveLength(1);
  });

  it('fails on a difference, and names the conversation', async () => {
    const { code, output } = await liveTurn('{ user: Hi, reply: Bye, audit: [MCP_TOOL_CALL] }');
    expect(output).toMatch(/reply differs[^]*has no MCP_TOOL_CALL[^]*The conversation is test-/);
    expect(code).toBe(1);
  });

  it('fails when nothing could be checked', async () => {
    const { code, output } = await liveTurn('{ user: Hi, calls: [] }');
    expect(output).toContain('None of these tests can run against a gateway.');
    expect(code).toBe(1);
  });

  it('passes the starter pack on the running "turnkeep dev"', async () => {
    const folder = writePack({});
    const [pack, env] = [join(folder, 'starter'), { TURNKEEP_DATA_DIR: join(folder, 'data') }];
    await turnkeep(['init', pack]).ended;
    const dev = turnkeep(['dev', pack], {
      ...env,
      PORT: String(await freePort()),
      TEMPORAL_ADDRESS: process.env.TEST_TEMPORAL_ADDRESS,
      TURNKEEP_TASK_QUEUE: crypto.randomUUID(),
    });
    try {
      await dev.prints(/Turnkeep is ready/);
      const { code, output } = await turnkeep(['test', pack, '--live'], env).ended;
      expect(output).toContain('Tests: 1 passed');
      expect(code).toBe(0);
    } finally {
      await dev.stop();
    }
  });
});
