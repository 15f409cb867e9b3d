/** Records what admins do, with no help from the routes, so that a new route cannot be left out. */
import type { FastifyRequest, RouteOptions } from 'fastify';
import { z } from 'zod';
import { conversationId, parse } from '../../client/message-request.ts';
import type { Published } from '../../config-repo/versions/publish.ts';
import { beginAction, endAction, type ActionDetail } from '../../store/operations/admin-actions.ts';
import type { Database } from '../../store/connection/database.ts';
import { driverError } from '../../store/connection/outages.ts';
import { callerOf } from '../http/rate-limits.ts';

export const OPERATOR_HEADER = 'turnkeep-operator';

export const operatorName = z
  .string()
  .regex(/^[\x20-\x7e]{1,128}$/, 'must be 1 to 128 printable ASCII characters');

const operatorHeader = z.object({ [OPERATOR_HEADER]: operatorName.optional() });
const addressed = z.object({ conversationId });
const underWay = new WeakMap<FastifyRequest, { actionId: number; detail?: ActionDetail }>();

/** Adds to the record of this request. */
export function noteAction(request: FastifyRequest, detail: ActionDetail): void {
  const action = underWay.get(request);
  if (action) action.detail = { ...action.detail, ...detail };
}

export function publishDetail({ version, changed, from }: Published & { from?: number }): ActionDetail {
  return { version, changed, from };
}

/** The name is only what the holder of the key says. */
export function operatorOf({ headers }: FastifyRequest): string | null {
  return parse(operatorHeader, headers)[OPERATOR_HEADER] ?? null;
}

/** Gives an admin route its hooks. Other routes pay nothing. */
export function recordActions(route: RouteOptions, database: Database): void {
  const reads = route.method === 'GET' || route.method === 'HEAD';
  const { access, recorded = !reads || route.url.includes(':conversationId') } = route.config ?? {};
  if (access !== 'admin' || !recorded) return;

  route.preHandler = [route.preHandler ?? []].flat().concat(async (request: FastifyRequest) => {
    const named = addressed.safeParse(request.params).data ?? addressed.safeParse(request.body).data;
    const actionId = await beginAction(database, {
      action: `${request.method} ${route.url}`,
      credential: callerOf(request),
      operator: operatorOf(request),
      conversationId: named?.conversationId ?? null,
    });
    underWay.set(request, { actionId });
  });

  route.onSend = [route.onSend ?? []].flat().concat(async (request, { statusCode: status }) => {
    const action = underWay.get(request);
    if (!action) return;
    const outcome = status < 400 ? 'succeeded' : status < 500 ? 'refused' : 'failed';
    // The action is over, and its caller must hear how it went.
    await endAction(database, action.actionId, outcome, { ...action.detail, status }).catch(
      (error: unknown) =>
        request.log.error({ err: driverError(error), ...action, outcome }, 'An outcome was not recorded'),
    );
  });
}
