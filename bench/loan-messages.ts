/** What the benchmark's users say, with values drawn afresh each time. */
import { randomInt } from 'node:crypto';

export interface Loan {
  customerId: string;
  requestedAmount: number;
  tenureMonths: number;
}

/** What a model should make of a message. */
export interface Meaning {
  act: 'greet' | 'open' | 'give' | 'edit' | 'affirm';
  values: Partial<Loan>;
  /** The application as it stands after the message. */
  loan: Partial<Loan>;
}

export interface Line extends Meaning {
  text: string;
}

const oneOf = <T>(...options: T[]): T => options[randomInt(options.length)]!;
const amount = (): number => randomInt(10, 400) * 1000;
const months = (): number => randomInt(6, 120);
const someLoan = (): Loan => ({
  customerId: oneOf('1234', '5678'),
  requestedAmount: amount(),
  tenureMonths: months(),
});

export const opening = (): string =>
  oneOf('I need a loan', 'I need a loan for my customer', 'Can I apply for a loan?');
export const details = ({ customerId, requestedAmount, tenureMonths }: Loan = someLoan()): string =>
  `customer id ${customerId}, ${requestedAmount}, ${tenureMonths} months`;

/** At a confirmation, a turn that changes a value and has no effect. */
export const edit = (): string =>
  oneOf(
    `Change amount to ${amount()}.`,
    `make it ${months()} months`,
    `Sorry, can you set the amount to ${amount()}?`,
    `Actually ${months()} months please`,
  );

/** Five turns. In the free form, the last four are beyond what Turnkeep's own reader takes. */
export function loanLines(form: 'plain' | 'free'): Line[] {
  const first = someLoan();
  const loan = { ...first, requestedAmount: first.requestedAmount + randomInt(1, 99) * 1000 };
  const { customerId, requestedAmount, tenureMonths } = first;
  const [open, give, change, agree] =
    form === 'plain'
      ? [
          opening(),
          details(first),
          `${oneOf('Ohh wait, I missed one zero. ', '', 'Sorry. ')}Change amount to ${loan.requestedAmount}.`,
          oneOf('Looks good, go ahead.', 'Yes please', 'yes, proceed'),
        ]
      : [
          oneOf(
            'my client is a bit short of cash these days',
            'could the bank spot a client of mine some money',
          ),
          `it is the chap on file under ${customerId}, who reckons ${requestedAmount / 1000} grand should see him through, repaid across ${tenureMonths} paydays`,
          `his roof caved in overnight so bump that by another ${(loan.requestedAmount - requestedAmount) / 1000} grand`,
          oneOf('you have my blessing, captain', 'splendid stuff, fire the cannons'),
        ];
  return [
    { text: oneOf('Hi', 'Hello', 'Hey'), act: 'greet', values: {}, loan: {} },
    { text: open, act: 'open', values: {}, loan: {} },
    { text: give, act: 'give', values: first, loan: first },
    { text: change, act: 'edit', values: { requestedAmount: loan.requestedAmount }, loan },
    { text: agree, act: 'affirm', values: {}, loan },
  ];
}
