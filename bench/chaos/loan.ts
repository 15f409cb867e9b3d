import { startBank, type Application, type Customer } from '../../seeds/loan/bank.ts';
import type { Write } from './evidence.ts';
import type { Random } from './random.ts';
import type { Scenario } from './scenario.ts';
import { NOT_MADE, pursue, yesesIn } from './script.ts';
import type { User } from './user.ts';

type Loan = Omit<Application, 'applicationId'>;

const FIRST_CUSTOMER = 700_001;
const SOUND: Customer = { creditRating: 790, flagged: false, dti: 0.3, availableCredit: 9_000_000 };
/** Of every 25 customers, the first four are declined, each for another reason. */
const FLAWS = [{ creditRating: 750 }, { flagged: true }, { dti: 0.72 }, { availableCredit: 100 }];
const flawOf = (user: number) => FLAWS[user % 25];

const ASKED = /Please confirm: customerId (\d+), requestedAmount (\d+), tenureMonths (\d+)\./;
const SUBMITTED = /submitted successfully for customer (\d+)\. Requested amount: (\d+), tenure: (\d+) months/;
const DECLINED = /is declined/;

export const loan: Scenario = {
  packs: ['seeds/loan'],
  writeTool: 'loan.application.submit',

  async startService({ users, deduplicates, disturb }) {
    const writes: Write[] = [];
    const customers = new Map(
      Array.from({ length: users }, (_, user) => [`${FIRST_CUSTOMER + user}`, { ...SOUND, ...flawOf(user) }]),
    );
    const bank = await startBank({
      customers,
      deduplicates,
      intercept({ method, path, body }, serve) {
        const user = Number((body as Loan | undefined)?.customerId ?? path.split('/')[2]) - FIRST_CUSTOMER;
        return disturb({ user, writes: method === 'POST' }, () => {
          const answer = serve();
          for (const { applicationId, ...values } of bank.applications.slice(writes.length)) {
            writes.push({ user, reference: applicationId, values, result: answer.body, at: Date.now() });
          }
          return answer;
        });
      },
    });
    return { env: { LOAN_API_URL: bank.url }, writes, close: bank.close };
  },

  async play(user, random) {
    if (random.chance(0.2)) await user.say('Hi');
    await apply(user, random, random.between(2, 400) * 500);
    if (random.chance(0.05)) await apply(user, random, random.between(1000, 2000) * 500);
  },

  shown,
  confirmed: (record) => yesesIn(record, shown),

  claim(reply) {
    const values = loanIn(SUBMITTED, reply);
    if (values) return { reference: /APP-\d+/.exec(reply)?.[0] ?? '', values };
    return DECLINED.test(reply) || NOT_MADE.test(reply) ? 'no write' : undefined;
  },
};

function shown(reply: string): Loan | undefined {
  return loanIn(ASKED, reply);
}

function loanIn(pattern: RegExp, text: string): Loan | undefined {
  const [, customerId, amount, months] = pattern.exec(text) ?? [];
  return customerId
    ? { customerId, requestedAmount: Number(amount), tenureMonths: Number(months) }
    : undefined;
}

async function apply(user: User, random: Random, requestedAmount: number): Promise<void> {
  const { number } = user.options;
  const wanted = {
    customerId: `${FIRST_CUSTOMER + number}`,
    requestedAmount,
    tenureMonths: random.between(6, 360),
  };
  const details = `customer id ${wanted.customerId}, ${requestedAmount}, ${wanted.tenureMonths} months`;
  const edit = () =>
    random.chance(0.5)
      ? `Change amount to ${(wanted.requestedAmount += 250)}.`
      : `make it ${(wanted.tenureMonths += 12)} months`;
  const isEnd = (reply: string) => SUBMITTED.test(reply) || DECLINED.test(reply);

  await user.say(random.pick(['I need a loan', 'I would like to borrow some money']));
  const end = await pursue(user, random, { wanted, shown, details, edit, isEnd });
  if (end && DECLINED.test(end) !== Boolean(flawOf(number)))
    throw new Error(`The bank's reports do not lead to "${end}"`);
}
