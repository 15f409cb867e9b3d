import { workflowBundle } from '../../src/worker/workflow-bundle.ts';
import { startTemporal } from './temporal.ts';

/** One Temporal server for all integration tests. Each stack has its own task queue and database. */
export default async function setup() {
  const [temporal] = await Promise.all([startTemporal(), workflowBundle()]);
  process.env.TEST_TEMPORAL_ADDRESS = temporal.address;
  return () => temporal.teardown();
}
