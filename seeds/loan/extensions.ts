import { join } from 'node:path';
import type { PackCode } from 'turnkeep/extensions';
import { startBank } from './bank.ts';

export default {
  async start({ env, dataDir }) {
    if (env.LOAN_API_URL) return undefined;
    const bank = await startBank({ file: dataDir && join(dataDir, 'example-bank.jsonl') });
    return { env: { LOAN_API_URL: bank.url }, close: bank.close };
  },
} satisfies PackCode;
