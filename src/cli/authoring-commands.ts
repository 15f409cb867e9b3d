/** The commands that work on pack files alone. */
import type { Command } from 'commander';
import type { TestOptions } from './commands/test.ts';

export function addAuthoringCommands(turnkeep: Command, env: NodeJS.ProcessEnv): void {
  const onPacks = (name: string): Command =>
    turnkeep.command(name).argument('[pack...]', 'pack folders or files', ['.']);
  turnkeep
    .command('init')
    .description('create a pack with one flow and its test')
    .argument('<folder>')
    .action(async (folder: string) => (await import('./commands/init.ts')).init(folder));
  onPacks('check')
    .description('find mistakes in packs, and say how to mend them')
    .option('--json', 'print JSON')
    .action(async (packs: string[], options: { json?: boolean }) =>
      (await import('./commands/check.ts')).check(packs, options),
    );
  onPacks('test')
    .description("run the packs' *.test.yaml conversations")
    .option('--junit <file>', 'also write the results as JUnit XML')
    .option('--coverage', 'list the rules, states and responses that no test reached')
    .option('--live [url]', 'run them against a gateway (default: as "turnkeep chat" finds it)')
    .action(async (packs: string[], options: TestOptions) =>
      (await import('./commands/test.ts')).test(packs, options, env),
    );
  onPacks('graph')
    .description("print the packs' state graphs as Mermaid")
    .option('--intent <code>', 'only this intent')
    .action(async (packs: string[], options: { intent?: string }) =>
      (await import('./commands/graph.ts')).graph(packs, options),
    );
  turnkeep
    .command('schema')
    .description('print the JSON Schema of pack files')
    .option('--tests', 'that of test files instead')
    .action(async (options: { tests?: boolean }) => (await import('./commands/schema.ts')).schema(options));
}
