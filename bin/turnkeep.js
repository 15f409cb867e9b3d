#!/usr/bin/env node
// tsx is registered here rather than spawned, so that signals reach the process that does the work.
import { register } from 'tsx/esm/api';

register();
const { main } = await import('../src/cli/main.ts');
await main(process.argv.slice(2));
