#!/usr/bin/env node
import { existsSync } from 'node:fs';

// A checkout always runs its source, so that a build left in dist/ cannot be stale. The package has no src/.
const source = new URL('../src/cli/main.ts', import.meta.url);
const inCheckout = existsSync(source);
// tsx is registered here rather than spawned, so that signals reach the process that does the work.
if (inCheckout) (await import('tsx/esm/api')).register();
const { main } = await import(inCheckout ? source.href : '../dist/cli/main.js');
await main(process.argv.slice(2));
