import { TestWorkflowEnvironment } from '@temporalio/testing';
import { DEV_SERVER_TUNING } from '../../src/cli/dev/embedded-temporal.ts';
import { findTemporalCli } from '../../src/cli/dev/temporal-cli.ts';

/** A real Temporal server, in memory. */
export async function startTemporal(port?: number) {
  const path = await findTemporalCli(process.env);
  return await TestWorkflowEnvironment.createLocal({
    server: {
      executable: { type: 'existing-path', path },
      port,
      extraArgs: DEV_SERVER_TUNING,
      startupTimeout: '60s',
      log: { format: 'pretty', level: 'never' },
    },
  });
}
