// Until the first release there is one migration, which this writes afresh from the schema files.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';

rmSync('drizzle', { recursive: true, force: true });
execFileSync(
  process.execPath,
  [
    'node_modules/drizzle-kit/bin.cjs',
    'generate',
    '--dialect=postgresql',
    '--schema=./src/store/*-schema.ts',
    '--name=initial',
  ],
  { stdio: 'inherit' },
);
