// A user's program. `npm run smoke:package` checks its types against the installed package, and runs it there.
import assert from 'node:assert/strict';
import { applyPacks, connectClient, migrate, startGateway, startWorker } from 'turnkeep';
import { TurnkeepClient, TurnkeepError, type TurnReply } from 'turnkeep/client';
import { definePack } from 'turnkeep/extensions';
import { verifyReply, WebhookVerificationError } from 'turnkeep/webhook';

const examples = new TurnkeepClient({ url: process.env.GATEWAY_URL! });
const greeting: TurnReply = await examples.send({ message: 'Hi' });
assert.equal(greeting.turn, 1);
// @ts-expect-error A message is text.
await assert.rejects(examples.send({ message: 1 }), TurnkeepError);
// @ts-expect-error There is no such safety class.
definePack({ tasks: { pay: { safety: 'twice', run() {} } } });
assert.throws(() => verifyReply('{}', {}, 'whsec_AAAA').text, WebhookVerificationError);

const env = { ...process.env, PORT: '0', TURNKEEP_TASK_QUEUE: 'consumer', TURNKEEP_LOG_LEVEL: 'error' };
await assert.rejects(startWorker({ env }), /turnkeep migrate/);
await migrate({ env });
assert.equal((await applyPacks({ packs: ['pack'], env })).version, 1);

for (const round of ['1', '2']) {
  const worker = await startWorker({ packs: ['pack'], env });
  const gateway = await startGateway({ env });
  const direct = await connectClient({ env });
  assert.equal(process.listenerCount('SIGINT') + process.listenerCount('SIGTERM'), 0);

  const client = new TurnkeepClient({ url: gateway.url });
  await direct.client.send({ conversationId: round, message: 'Is it in stock?' });
  const { payload } = await client.send({ conversationId: round, message: 'lamps' });
  assert.equal(payload.value, 'We have 12.');

  // The pack's EffectError stops the retries only if it is the worker's own class.
  const { conversationId } = await client.send({ message: 'Is it in stock?' });
  await client.send({ conversationId, message: 'chairs' });
  const { content } = await direct.client.audit(conversationId);
  assert.match(
    content.find(({ stage }) => stage === 'MCP_TOOL_ERROR')!.payloadJson,
    new RegExp(`Miss ${round}\\.`),
  );

  await Promise.all([direct.stop(), gateway.stop(), worker.stop()]);
  await worker.ended;
}

// It fires only if something was left open.
setTimeout(() => assert.fail(`Still running: ${process.getActiveResourcesInfo().join()}`), 15_000).unref();
