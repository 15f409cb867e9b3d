// npm runs `prepare` to pack, and to install from a git URL or a folder: those need dist/. It also runs it
// for `npm ci` and `npx turnkeep` in the checkout, which runs its source and should not wait for a build.
import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';

const { npm_command: command, npm_config_local_prefix: project } = process.env;
const forCheckout =
  ['ci', 'install', 'install-ci-test', 'install-test', 'exec', 'rebuild', 'prune', 'update'].includes(
    command,
  ) &&
  project !== undefined &&
  realpathSync(project) === process.cwd();

if (!forCheckout) {
  const { status } = spawnSync('npm run --silent build', { shell: true, stdio: ['ignore', 2, 2] });
  process.exit(status ?? 1);
}
