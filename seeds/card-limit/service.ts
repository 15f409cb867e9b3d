import { ok, refusal, serve, type Answer, type Service, type ServiceOptions } from '../example-service.ts';

export function startLimits(options?: ServiceOptions): Promise<Service> {
  const accounts = [{ id: '1234', limit: 2000 }];
  const accountOf = (id: string) => accounts.find((account) => account.id === id);
  const limitOf = (id: string): Answer => {
    const account = accountOf(id);
    return account ? ok({ limit: account.limit }) : refusal(404, 'No such customer.');
  };
  return serve(
    {
      'GET /customers/:id/limit': ({ id = '' }) => limitOf(id),
      'PUT /customers/:id/limit': ({ id = '', limit }) => {
        if (Number(limit) > 100_000) return refusal(422, 'The limit is too high.');
        const account = accountOf(id);
        if (account) account.limit = Number(limit);
        return limitOf(id);
      },
    },
    options,
    { accounts },
  );
}
