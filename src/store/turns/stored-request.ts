import type { EffectRequest } from '../../effects/effects.ts';

/** A request without what must not outlast its turn: a secret slot, and the caller's `inputParams` to a task. */
export function lastingRequest<Request extends EffectRequest>(request: Request): Request {
  if (request.kind === 'model') return request;
  const args = request.secret?.maskedArgs ?? request.args;
  return {
    ...request,
    secret: undefined,
    concealed: undefined,
    args: request.kind === 'task' ? { ...args, inputParams: {} } : args,
  };
}
