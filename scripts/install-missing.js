// Runs before anything is installed, so it may import only Node's own modules.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const packagesIn = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).packages : {});

// npm writes this file last, so an install that was interrupted counts as missing.
const installed = packagesIn('node_modules/.package-lock.json');
const missing = Object.entries(packagesIn('package-lock.json')).some(
  ([path, { version, optional, devOptional }]) =>
    path !== '' && !optional && !devOptional && installed[path]?.version !== version,
);

if (missing) {
  console.error('Installing dependencies.');
  const verb = existsSync('node_modules') ? 'install --no-save' : 'ci';
  const { status } = spawnSync(`npm ${verb} --include=dev --no-audit --no-fund`, {
    shell: true,
    stdio: 'inherit',
  });
  process.exit(status ?? 1);
}
