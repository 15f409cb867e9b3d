import { randomUUID } from 'node:crypto';
import { runNode, turnkeep, type Running } from './cli.ts';
import { startTestBank } from './test-bank.ts';

/** Turnkeep as it runs in production: migrated and published by the CLI, each part a process of its own. */
export async function deploy(
  databaseUrl: string,
  temporalAddress = process.env.TEST_TEMPORAL_ADDRESS,
  { packs = ['seeds/loan'], shared = {}, gatewayOnly = {} } = {},
) {
  const bank = await startTestBank();
  const env = {
    DATABASE_URL: databaseUrl,
    TEMPORAL_ADDRESS: temporalAddress,
    TURNKEEP_TASK_QUEUE: randomUUID(),
    LOAN_API_URL: bank.url,
    PORT: '0',
    ...shared,
  };
  for (const command of [['migrate'], ['config', 'apply', ...packs]]) {
    const { code, output } = await turnkeep(command, env).ended;
    if (code !== 0) throw new Error(output);
  }
  const gateway = turnkeep(['gateway'], { ...env, ...gatewayOnly });
  const processes: Running[] = [gateway];
  const [url] = await gateway.prints(/http:\S+/);
  return {
    url,
    bank,
    gateway,
    async startWorker(own: NodeJS.ProcessEnv = {}) {
      const worker = runNode(['--import', 'tsx', 'worker.ts', ...packs], { ...env, ...own });
      processes.push(worker);
      await worker.prints(/is ready/);
      return worker;
    },
    async stop() {
      await Promise.all(processes.map((running) => running.stop('SIGKILL')));
      await bank.close();
    },
  };
}
