import type { Command } from 'commander';
import type { DeliveryOptions } from './commands/deliveries.ts';
import type { Defer } from './process/lifetime.ts';

export function addDeliveryCommands(turnkeep: Command, env: NodeJS.ProcessEnv, defer: Defer): void {
  const load = () => import('./commands/deliveries.ts');
  const deliveries = turnkeep.command('deliveries').description('replies that the webhook fails to take');
  deliveries
    .command('list')
    .description('list them, oldest first')
    .option('--conversation <id>', 'only that of this conversation')
    .option('--json', 'print JSON')
    .action(async (options: DeliveryOptions) => (await load()).list(options, env, defer));
  deliveries
    .command('retry')
    .description('send them again now')
    .option('--conversation <id>', 'only that of this conversation')
    .action(async (options: DeliveryOptions) => (await load()).retry(options, env, defer));
  deliveries
    .command('skip')
    .description('give up on one, so that the later ones are sent')
    .argument('<conversation>', "the conversation's id")
    .argument('<turn>', "the reply's turn")
    .option('--note <text>', 'stored in the audit trail')
    .action(async (id: string, turn: string, options: DeliveryOptions) =>
      (await load()).skip([id, turn], options, env, defer),
    );
}
