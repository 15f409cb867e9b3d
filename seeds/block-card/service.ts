import { byCustomer, ok, refusal, serve, type Service, type ServiceOptions } from '../example-service.ts';

export interface CardService extends Service {
  blocked: string[];
  replaced: string[];
}

export async function startCards(options?: ServiceOptions): Promise<CardService> {
  const card = (brand: string, last4: string) => ({ id: `card-${last4}`, brand, last4 });
  const cards = byCustomer([card('Visa', '0002'), card('Mastercard', '7781')], (n) =>
    card(n % 2 ? 'Visa' : 'Mastercard', `${4000 + n}`),
  );
  const [blocked, replaced]: [string[], string[]] = [[], []];
  const record =
    (list: string[]) =>
    ({ id = '' }: Record<string, string>) =>
      [...cards.values()].flat().some((known) => known.id === id)
        ? ok({ count: list.push(id) })
        : refusal(404, 'No such card.');
  const service = await serve(
    {
      'GET /customers/:id/cards': ({ id = '' }) => {
        const own = cards.get(id);
        return own
          ? ok(own.filter((known) => !blocked.includes(known.id)))
          : refusal(404, 'No such customer.');
      },
      'POST /cards/:id/block': record(blocked),
      'POST /cards/:id/replacement': record(replaced),
    },
    options,
    { blocked, replaced },
  );
  return { ...service, blocked, replaced };
}
