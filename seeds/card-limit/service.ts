import { ok, refusal, serve, type Answer, type Service, type ServiceOptions } from '../example-service.ts';

export function startLimits(options?: ServiceOptions): Promise<Service> {
  const limits = new Map([['1234', 2000]]);
  const limitOf = (id: string): Answer =>
    limits.has(id) ? ok({ limit: limits.get(id) }) : refusal(404, 'No such customer.');
  return serve(
    {
      'GET /customers/:id/limit': ({ id = '' }) => limitOf(id),
      'PUT /customers/:id/limit': ({ id = '', limit }) => {
        if (Number(limit) > 100_000) return refusal(422, 'The limit is too high.');
        if (limits.has(id)) limits.set(id, Number(limit));
        return limitOf(id);
      },
    },
    options,
  );
}
