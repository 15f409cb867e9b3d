/** The floor's two processes, `worker` and `gateway`, on the SDK's defaults. A `tuned` floor has Turnkeep's bundle settings. */
import { randomUUID } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { Client, Connection } from '@temporalio/client';
import { bundleWorkflowCode, NativeConnection, Worker } from '@temporalio/worker';
import Fastify from 'fastify';
import { openDatabase } from '../src/store/connection/database.ts';
import type { FloorMessage } from './floor-workflow.ts';
import { report, submit } from './peers/bank.ts';

const { DATABASE_URL, TEMPORAL_ADDRESS: address } = process.env;
const tuned = process.argv[3] === 'tuned';
const name = tuned ? 'tuned_floor' : 'floor';
const database = await openDatabase(DATABASE_URL!);

const pathOf = (file: string): string => fileURLToPath(new URL(file, import.meta.url));

async function worker(): Promise<void> {
  await database.query(`create table ${name}_turn (message_id text primary key, message text)`);
  const activities = {
    async save(messageId: string, message: string) {
      await database.query(`insert into ${name}_turn values ($1, $2) on conflict do nothing`, [
        messageId,
        message,
      ]);
      void database.notify(name, messageId);
    },
    report,
    submit,
  };
  const running = await Worker.create({
    connection: await NativeConnection.connect({ address }),
    taskQueue: name,
    workflowBundle: await bundleWorkflowCode({
      workflowsPath: pathOf('floor-workflow.ts'),
      preloadModules: tuned ? ['../src/workflows/no-stacks.ts', 'floor-workflow.ts'].map(pathOf) : [],
    }),
    activities,
  });
  console.log('The floor is ready.');
  await running.run();
}

async function gateway(): Promise<void> {
  const client = new Client({ connection: await Connection.connect({ address }) });
  const waiting = new Map<string, () => void>();
  await database.listen(name, (messageId) => waiting.get(messageId)?.());
  const app = Fastify();
  app.post<{ Body: FloorMessage & { conversationId: string } }>(
    '/api/v1/conversation/message',
    async ({ body }) => {
      const messageId = randomUUID();
      const saved = new Promise<void>((resolve) => waiting.set(messageId, resolve));
      const signalled = client.workflow.signalWithStart('floor', {
        workflowId: body.conversationId,
        taskQueue: name,
        signal: 'userTurn',
        signalArgs: [{ ...body, messageId }],
      });
      await Promise.race([saved, signalled.then(() => saved)]);
      waiting.delete(messageId);
      return { success: true };
    },
  );
  console.log(await app.listen({ host: '127.0.0.1', port: 0 }));
}

await (process.argv[2] === 'worker' ? worker() : gateway());
