import { writeFileSync } from 'node:fs';
import type { Client } from '@temporalio/client';
import { historyToJSON } from '@temporalio/common/lib/proto-utils';

/** Host names and file paths say nothing that a replay needs. */
const anonymous = (key: string, value: unknown) =>
  key === 'identity' || key === 'stackTrace' ? undefined : value;

export async function saveHistory(client: Client, id: string, file: string, runId?: string) {
  const workflow = client.workflow.getHandle(id, runId);
  await client.workflow.getHandle(id).query('status');
  const history = await workflow.fetchHistory();
  const text = JSON.stringify(JSON.parse(historyToJSON(history)), anonymous);
  writeFileSync(file, `${text.replaceAll(/\d+@[^"]+/g, 'worker')}\n`);
  console.log(`${file}: ${history.events?.length} events`);
}
