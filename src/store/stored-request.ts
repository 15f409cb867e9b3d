import type { EffectRequest } from '../engine/effects.ts';

/** A task is handed the caller's `inputParams`, which may hold a secret and must not outlast the turn. */
export function withoutCallerParams<Request extends EffectRequest>(request: Request): Request {
  return request.kind === 'task' ? { ...request, args: { ...request.args, inputParams: {} } } : request;
}
