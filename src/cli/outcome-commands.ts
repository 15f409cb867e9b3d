import type { Command } from 'commander';
import type { ListOptions, SettleOptions } from './commands/outcomes.ts';
import type { Defer } from './process/lifetime.ts';

export function addOutcomeCommands(turnkeep: Command, env: NodeJS.ProcessEnv, defer: Defer): void {
  const load = () => import('./commands/outcomes.ts');
  const outcomes = turnkeep
    .command('outcomes')
    .description('writes that may have been sent, and have no answer');
  outcomes
    .command('list')
    .description('list them, oldest first')
    .option('--conversation <id>', 'only those of this conversation')
    .option('--json', 'print JSON')
    .action(async (options: ListOptions) => (await load()).list(options, env, defer));
  outcomes
    .command('settle')
    .description('say what became of one, after which its flow goes on')
    .argument('<conversation>', "the conversation's id")
    .argument('<key>', "the write's key")
    .argument('<outcome>', 'succeeded or failed')
    .option('--result <json>', 'what the tool would have given; needed for succeeded')
    .option('--note <text>', 'stored in the audit trail')
    .action(async (id: string, key: string, outcome: string, options: SettleOptions) =>
      (await load()).settle([id, key, outcome], options, env, defer),
    );
  outcomes
    .command('strays')
    .description('list the attempts that were sent though written off, and so may have doubled a write')
    .option('--conversation <id>', 'only those of this conversation')
    .option('--json', 'print JSON')
    .action(async (options: ListOptions) => (await load()).strays(options, env, defer));
  outcomes
    .command('dismiss')
    .description('take one off that list, once it is dealt with')
    .argument('<conversation>', "the conversation's id")
    .argument('<key>', "the write's key")
    .action(async (id: string, key: string) => (await load()).dismiss([id, key], env, defer));

  const restore = turnkeep
    .command('restore')
    .description('keep writes from repeating after the database is restored');
  restore
    .command('hold')
    .description("hold open conversations' writes for review; run it before any worker starts")
    .action(async () => (await import('./commands/restore.ts')).hold(env, defer));
  restore
    .command('release')
    .description('end the hold, except where a turn is still open or a write awaits its review')
    .action(async () => (await import('./commands/restore.ts')).release(env, defer));
}
