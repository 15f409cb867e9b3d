/** Each command imports its own code, so that none waits for the others' libraries to load. */
import { createRequire } from 'node:module';
import { Command } from 'commander';
import { proxyGlobalFetch } from '../connectors/proxy.ts';
import { driverError } from '../store/connection/outages.ts';
import { addAuthoringCommands } from './authoring-commands.ts';
import type { ChatOptions } from './commands/chat.ts';
import type { ReplayOptions } from './commands/replay.ts';
import type { ImportOptions } from './commands/tools-import.ts';
import { addConfigCommands } from './config-commands.ts';
import { addDeliveryCommands } from './delivery-commands.ts';
import { addOutcomeCommands } from './outcome-commands.ts';
import { withCleanUp, type Defer } from './process/lifetime.ts';

/** These run until they are stopped. For any other command, that is a failure. */
const SERVERS = ['dev', 'worker', 'gateway'];

function program(env: NodeJS.ProcessEnv, defer: Defer): Command {
  const { version, description } = createRequire(import.meta.url)('../../package.json') as Record<
    string,
    string
  >;
  const turnkeep = new Command('turnkeep').description(description!).version(version!);
  turnkeep
    .command('dev')
    .description('run a database, Temporal, a worker and a gateway, and reload packs as they change')
    .argument('[pack...]', 'pack folders (default: the examples)')
    .action(async (packs: string[]) => (await import('./commands/dev.ts')).dev(packs, env, defer));
  turnkeep
    .command('chat')
    .description('talk to a running gateway')
    .option('--url <url>', 'the gateway (default: the running "turnkeep dev", or HOST and PORT)')
    .option('--conversation <id>', 'go on with this conversation (default: a new one)')
    .action(async (options: ChatOptions) => (await import('./commands/chat.ts')).chat(options, env));
  turnkeep
    .command('migrate')
    .description('create or update the tables at DATABASE_URL')
    .action(async () => (await import('./commands/migrate.ts')).migrate(env, defer));
  addAuthoringCommands(turnkeep, env);
  addConfigCommands(turnkeep, env, defer);
  addDeliveryCommands(turnkeep, env, defer);
  turnkeep
    .command('tools')
    .description('work with tools')
    .command('import')
    .description("write an MCP server's tools as ce_mcp_tool rows")
    .argument('<connection>', 'an MCP connection of the packs')
    .argument('[pack...]', 'pack folders or files (default: this folder)')
    .option('--intent <code>', 'the intent in which the tools may run', 'ANY')
    .option('--state <code>', 'the state in which they may run', 'ANY')
    .option('--out <file>', 'a new file to write (default: standard output)')
    .action(async (connection: string, packs: string[], options: ImportOptions) =>
      (await import('./commands/tools-import.ts')).toolsImport(connection, packs, options, env, defer),
    );
  turnkeep
    .command('replay')
    .description('run stored conversations against candidate packs, and show the turns that would change')
    .argument('[pack...]', 'pack folders or files')
    .option('--conversation <id>', 'this one; may be repeated', (id, ids: string[] = []) => [...ids, id])
    .option('--last <n>', 'the latest n (default: 100, unless one is named)')
    .option('--json', 'print JSON')
    .option('--save-test <file>', 'write one conversation to a new *.test.yaml file instead')
    .action(async (packs: string[], options: ReplayOptions) =>
      (await import('./commands/replay.ts')).replay(packs, options, env, defer),
    );
  addOutcomeCommands(turnkeep, env, defer);
  const conversation = turnkeep.command('conversation').description('export or erase one conversation');
  conversation
    .command('export')
    .description('write its rows and Temporal histories as JSON, unmasked')
    .argument('<conversation>', "the conversation's id")
    .option('--out <file>', 'a new file to write (default: standard output)')
    .action(async (id: string, options: { out?: string }) =>
      (await import('./commands/conversation.ts')).exportCommand(id, options, env, defer),
    );
  conversation
    .command('erase')
    .description('delete it from every table, and from Temporal')
    .argument('<conversation>', "the conversation's id")
    .option('--force', 'even if a write is under way, or its outcome is unknown')
    .action(async (id: string, options: { force?: boolean }) =>
      (await import('./commands/conversation.ts')).eraseCommand(id, options, env, defer),
    );
  turnkeep
    .command('worker')
    .description('run conversations, on DATABASE_URL and TEMPORAL_ADDRESS')
    .argument('[pack...]', 'the packs whose connections and code to load')
    .action(async (packs: string[]) => (await import('./commands/worker.ts')).worker(packs, env, defer));
  turnkeep
    .command('gateway')
    .description('serve the HTTP API, on DATABASE_URL and TEMPORAL_ADDRESS')
    .action(async () => (await import('./commands/gateway.ts')).gateway(env, defer));
  return turnkeep;
}

/** Runs one command and ends the process. A failure is one message, with its stack only at debug level. */
export async function main(args: string[]): Promise<never> {
  try {
    if (SERVERS.includes(args[0]!)) await proxyGlobalFetch(process.env);
    const ending = await withCleanUp((defer) =>
      program(process.env, defer).parseAsync(args, { from: 'user' }),
    );
    if (ending === 'stopped' && !SERVERS.includes(args[0]!)) process.exitCode = 130;
  } catch (error) {
    console.error(process.env.TURNKEEP_LOG_LEVEL === 'debug' ? error : driverError(error).message);
    process.exitCode = 1;
  }
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))),
  );
  process.exit();
}
