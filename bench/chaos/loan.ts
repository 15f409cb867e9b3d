import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { startBank, type Application, type Customer } from '../../seeds/loan/bank.ts';
import type { Write } from './evidence.ts';
import type { Random } from './random.ts';
import type { Scenario } from './scenario.ts';
import type { User } from './user.ts';

type Loan = Omit<Application, 'applicationId'>;

const FIRST_CUSTOMER = 700_001;
const SOUND: Customer = { creditRating: 790, flagged: false, dti: 0.3, availableCredit: 9_000_000 };
/** Of every 25 customers, the first four are declined, each for another reason. */
const FLAWS = [{ creditRating: 750 }, { flagged: true }, { dti: 0.72 }, { availableCredit: 100 }];
const flawOf = (user: number) => FLAWS[user % 25];

const YESES = ['yes', 'Yes please', 'Looks good, go ahead.'];
const ASKED = /Please confirm: customerId (\d+), requestedAmount (\d+), tenureMonths (\d+)\./;
const SUBMITTED = /submitted successfully for customer (\d+)\. Requested amount: (\d+), tenure: (\d+) months/;
const DECLINED = /is declined/;
const UNKNOWN = /don't know yet|until I know/;

export const loan: Scenario = {
  packs: ['seeds/loan'],
  writeTool: 'loan.application.submit',

  async startService({ users, honoursKeys, disturb }) {
    const writes: Write[] = [];
    const customers = new Map(
      Array.from({ length: users }, (_, user) => [`${FIRST_CUSTOMER + user}`, { ...SOUND, ...flawOf(user) }]),
    );
    const bank = await startBank({
      customers,
      honoursKeys,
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

  /** A yes counts for the values that its sender had read, if the turn just before it still showed them. */
  confirmed({ sent, heard }) {
    const askedIn = (turn: number) => loanIn(ASKED, heard.find((reply) => reply.turn === turn)?.text);
    return sent.flatMap(({ text, inReplyTo, at, receipts: [receipt] }) => {
      const values = askedIn(inReplyTo);
      const stands = receipt && values && isDeepStrictEqual(values, askedIn(receipt.turn - 1));
      return YESES.includes(text) && stands ? [{ values, at }] : [];
    });
  },

  claim(reply) {
    const values = loanIn(SUBMITTED, reply);
    if (values) return { reference: /APP-\d+/.exec(reply)?.[0] ?? '', values };
    return DECLINED.test(reply) ||
      /couldn't finish|did not go through|cancelled that|nothing has been done/i.test(reply)
      ? 'no write'
      : undefined;
  },
};

function loanIn(pattern: RegExp, text = ''): Loan | undefined {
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
  const yes = () => random.pick(YESES);
  const mustAsk = (reply: string) => {
    if (!isDeepStrictEqual(loanIn(ASKED, reply), wanted))
      throw new Error(`${JSON.stringify(wanted)} was not shown.`);
  };

  await user.say(random.pick(['I need a loan', 'I would like to borrow some money']));
  mustAsk(await (random.chance(0.1) ? user.say(details, yes()) : user.say(details)));
  if (random.chance(0.25)) mustAsk(await user.say(edit()));
  if (random.chance(0.15)) mustAsk(await user.say(edit(), yes()));
  if (random.chance(0.04)) {
    if (!/cancelled/.test(await user.say('cancel'))) throw new Error('It was not cancelled.');
    return;
  }

  const { heard } = user.record;
  const before = heard.length;
  await (random.chance(0.2) ? user.say(yes(), yes()) : user.say(yes()));
  for (let asked = false; ;) {
    const end = heard.slice(before).find(({ text }) => SUBMITTED.test(text) || DECLINED.test(text));
    if (end && DECLINED.test(end.text) === Boolean(flawOf(number))) return;
    if (end) throw new Error(`The bank's reports do not lead to "${end.text}"`);
    const { text } = heard.at(-1)!;
    if (UNKNOWN.test(text) && !asked) {
      asked = true;
      await user.say(random.pick([yes, edit, () => 'try again'])());
    } else if (UNKNOWN.test(text) && user.options.needsOperator) await user.awaitNews();
    else if (ASKED.test(text)) await user.say(yes());
    else if (UNKNOWN.test(text) || /try again/.test(text)) {
      await sleep(random.between(200, 2000));
      await user.say('try again');
    } else throw new Error('The reply offers no way on.');
  }
}
