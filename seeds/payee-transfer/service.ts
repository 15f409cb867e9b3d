import { byCustomer, ok, refusal, serve, type Service, type ServiceOptions } from '../example-service.ts';

export interface Transfer {
  id: string;
  customerId: string;
  payee: string;
  amount: number;
  fee: number;
}

export interface PaymentService extends Service {
  transfers: Transfer[];
  challenges: { id: string; customerId: string; code: string; passed: boolean }[];
}

export interface PaymentOptions extends ServiceOptions {
  /** The one-time code that a real bank would text. By default it is always 123456. */
  code?(customerId: string): string;
  /** Lets in any other customer number, with the payees of 1234. */
  openToAll?: boolean;
}

const OPENING_BALANCE = 5000;

export async function startPayments({
  code = () => '123456',
  openToAll,
  ...options
}: PaymentOptions = {}): Promise<PaymentService> {
  const payee = (name: string) => ({ id: name.toLowerCase().replace(' ', '-'), name });
  const payees = byCustomer(['Mum', 'Rent', 'Rent garage'].map(payee), (n) => payee(`Supplier ${100 + n}`));
  const transfers: Transfer[] = [];
  const challenges: PaymentService['challenges'] = [];
  const feeFor = (amount: number): number => (amount > 100 ? 1.5 : 0.5);
  const affordable = (customerId: string, amount: number): boolean =>
    transfers
      .filter((made) => made.customerId === customerId)
      .reduce((sum, made) => sum + made.amount + made.fee, amount + feeFor(amount)) <= OPENING_BALANCE;
  const service = await serve(
    {
      'GET /customers/:id/payees': ({ id = '' }) => {
        const own = payees.get(id) ?? (openToAll && payees.get('1234'));
        return own ? ok(own) : refusal(404, 'No such customer.');
      },
      'GET /customers/:id/quote': ({ id = '', amount }) =>
        affordable(id, Number(amount))
          ? ok({ fee: feeFor(Number(amount)) })
          : refusal(422, 'The balance is too low.'),
      'POST /customers/:id/challenges': ({ id: customerId = '' }) => {
        const id = `ch-${challenges.length + 1}`;
        challenges.push({ id, customerId, code: code(customerId), passed: false });
        return ok({ id });
      },
      'POST /challenges/:id/verify': (given) => {
        const challenge = challenges.find(({ id }) => id === given.id);
        if (!challenge) return refusal(404, 'No such challenge.');
        const valid = challenge.code === given.code;
        challenge.passed ||= valid;
        return ok({ valid });
      },
      'POST /customers/:id/transfers': ({ id: customerId = '', payee = '', ...given }) => {
        const amount = Number(given.amount);
        const proven = challenges.some(
          (one) => one.id === given.challenge && one.customerId === customerId && one.passed,
        );
        if (!proven || Number(given.fee) !== feeFor(amount) || !affordable(customerId, amount))
          return refusal(422, 'Refused.');
        const transfer = { id: `TX-${transfers.length + 1}`, customerId, payee, amount, fee: feeFor(amount) };
        transfers.push(transfer);
        return ok(transfer);
      },
    },
    options,
    { transfers, challenges },
  );
  return { ...service, transfers, challenges };
}
