import { userInfo } from 'node:os';
import { z } from 'zod';
import { parse } from '../../client/message-request.ts';
import { Refusal } from '../../client/refusal.ts';
import { ConfigError } from '../../config-repo/findings.ts';
import { NoSuchVersion } from '../../config-repo/versions/versions.ts';
import { operatorName } from '../../gateway/admin/admin-record.ts';
import {
  beginAction,
  endAction,
  type ActionDetail,
  type ActionOutcome,
} from '../../store/operations/admin-actions.ts';
import type { Database } from '../../store/connection/database.ts';
import { driverError } from '../../store/connection/outages.ts';

export interface Change<T> {
  /** The route under `/api/v1/admin/` that does the same. */
  path: string;
  conversationId?: string;
  detail(result: T): ActionDetail;
}

const variables = z.object({ TURNKEEP_OPERATOR: operatorName.optional() });

export function operatorFrom(env: NodeJS.ProcessEnv): string | undefined {
  return parse(variables, { TURNKEEP_OPERATOR: env.TURNKEEP_OPERATOR?.trim() || undefined })
    .TURNKEEP_OPERATOR;
}

/** Makes a change straight on the database, and leaves the record that a gateway would. */
export async function recorded<T>(
  database: Database,
  env: NodeJS.ProcessEnv,
  { path, conversationId, detail }: Change<T>,
  make: () => Promise<T>,
): Promise<T> {
  const actionId = await beginAction(database, {
    action: `POST /api/v1/admin/${path}`,
    credential: `cli:${account()}`,
    operator: operatorFrom(env) ?? null,
    conversationId: conversationId ?? null,
  });
  const end = (outcome: ActionOutcome, facts?: ActionDetail): Promise<void> =>
    endAction(database, actionId, outcome, facts).catch((error: unknown) =>
      console.error(`The outcome of action ${actionId} was not recorded: ${driverError(error).message}`),
    );
  try {
    const result = await make();
    await end('succeeded', detail(result));
    return result;
  } catch (error) {
    await end(
      [Refusal, ConfigError, NoSuchVersion].some((kind) => error instanceof kind) ? 'refused' : 'failed',
    );
    throw error;
  }
}

/** A container may run as a number that has no name. */
function account(): string {
  try {
    return userInfo().username;
  } catch {
    return String(process.getuid?.());
  }
}
