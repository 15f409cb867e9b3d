import { InvalidArgumentError, type Command } from 'commander';
import type { ApplyOptions } from './commands/config-apply.ts';
import type { Defer } from './process/lifetime.ts';

export function addConfigCommands(turnkeep: Command, env: NodeJS.ProcessEnv, defer: Defer): void {
  const config = turnkeep.command('config').description('manage the published configuration');
  const versions = () => import('./commands/config-versions.ts');
  config
    .command('apply')
    .description('check the packs, and publish their rows as the active version')
    .argument('<pack...>', 'pack folders or files')
    .option('--note <text>', 'stored with the version', 'turnkeep config apply')
    .option('--dry-run', 'show what would change, and publish nothing')
    .option('--rows-only', 'do not look for code and connections, which an export lacks')
    .action(async (packs: string[], options: ApplyOptions) =>
      (await import('./commands/config-apply.ts')).configApply(packs, options, env, defer),
    );
  config
    .command('versions')
    .description('list the versions, newest first')
    .option('--json', 'print JSON')
    .action(async (options: { json?: boolean }) => (await versions()).list(options, env, defer));
  config
    .command('export')
    .description("print a version's rows as a YAML pack file")
    .argument('[version]', 'default: the active one', versionNumber)
    .action(async (version?: number) => (await versions()).exportRows(version, env, defer));
  config
    .command('diff')
    .description('show what changes from one version to another')
    .argument('<from>', 'a version', versionNumber)
    .argument('[to]', 'default: the active one', versionNumber)
    .action(async (from: number, to?: number) => (await versions()).diff(from, to, env, defer));
  config
    .command('rollback')
    .description("publish an earlier version's rows again, as a new version")
    .argument('[version]', 'default: the one that was active before', versionNumber)
    .action(async (version?: number) => (await versions()).rollback(version, env, defer));
}

function versionNumber(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text.trim())) return Number(text);
  throw new InvalidArgumentError('It must be a number from "turnkeep config versions".');
}
