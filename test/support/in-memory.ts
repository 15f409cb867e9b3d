import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';
import { compileConfig } from '../../src/config-repo/compile/compile-config.ts';
import { loadPacks } from '../../src/config-repo/packs/load-packs.ts';
import { InMemoryConversation } from '../../src/engine/drivers/in-memory.ts';
import { EffectError } from '../../src/effects/effects.ts';
import { joinCode } from '../../src/connectors/tools/load-code.ts';

const folders = [];
afterAll(() => folders.forEach((dir) => rmSync(dir, { recursive: true, force: true })));

/** A folder with these files, removed after the tests. */
export function writePack(files) {
  const dir = mkdtempSync(join(tmpdir(), 'turnkeep-pack-'));
  folders.push(dir);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(
      join(dir, name),
      typeof content === 'string' || content instanceof Buffer ? content : JSON.stringify(content),
    );
  }
  return dir;
}

/** Each source is a pack's path, YAML text, or rows by table. */
export async function configOf(...sources) {
  const paths = sources.map((source) =>
    typeof source === 'string' && !/[\n:]/.test(source) ? source : writePack({ 'pack.yaml': source }),
  );
  const { rows, origins } = await loadPacks(paths);
  return compileConfig(rows, 1, origins);
}

/**
 * A conversation in memory. `tools` gives each tool's result, or a function for it; `model` is a function of
 * the request; `code` is what an extensions.ts would export.
 */
export function converse(config, { tools = {}, model, code = {}, now } = {}) {
  const calls = [];
  const prompts = [];
  const { extensions, tasks } = joinCode([code]);
  const conversation = new InMemoryConversation({
    config,
    extensions,
    now,
    hasModel: model !== undefined,
    async perform(request) {
      if (request.kind === 'model') {
        const prompt = { ...request, text: request.messages.map(({ content }) => content).join('\n') };
        prompts.push(prompt);
        const answer = await model(prompt);
        return typeof answer === 'string' ? answer : JSON.stringify(answer);
      }
      calls.push(request);
      if (request.kind === 'task') {
        const task = tasks.get(request.name) ?? tasks.get(request.name.split(':')[0]);
        return (await task.run(request.args, { name: request.name, idempotencyKey: request.writeKey })) ?? {};
      }
      const tool = tools[request.name];
      if (tool === undefined) throw new Error(`The test gives no result for ${request.name}.`);
      return typeof tool === 'function' ? await tool(request.args, request) : tool;
    },
  });
  const say = async (text, extras) => {
    const reply = await conversation.send(text, extras);
    const { events } = reply.log;
    return {
      ...reply,
      text: reply.payload.value,
      stages: events.map(({ stage }) => stage),
      audit: (stage) => events.find((event) => event.stage === stage)?.payload,
    };
  };
  return {
    conversation,
    calls,
    prompts,
    say,
    called: () => calls.map(({ name }) => name),
    /** Sends each message, and gives the last reply. */
    async sayAll(...texts) {
      let reply;
      for (const text of texts) reply = await say(text);
      return reply;
    },
  };
}

/** A tool that fails: `none` was never sent, `unknown` may have been, and `refused` was turned down. */
export function failing(impact = 'none', status = undefined) {
  return () => {
    throw new EffectError(
      { code: 'HTTP_ERROR', message: 'The service failed.', status },
      { retryable: impact !== 'refused', impact },
    );
  };
}

/** A tool that gives each of these results in turn, and then keeps to the last. */
export function inTurn(...results) {
  let count = 0;
  return (...args) => {
    const result = results[Math.min(count++, results.length - 1)];
    return typeof result === 'function' ? result(...args) : result;
  };
}
