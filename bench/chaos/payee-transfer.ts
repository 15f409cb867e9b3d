import { startPayments } from '../../seeds/payee-transfer/service.ts';
import type { Values, Write } from './evidence.ts';
import type { Random } from './random.ts';
import type { Scenario } from './scenario.ts';
import { NOT_MADE, pastOutage, pursue, yesesIn } from './script.ts';
import type { User } from './user.ts';

const FIRST_CUSTOMER = 70_001;
const PAYEES = ['Mum', 'Rent garage'];
const idOf = (name: string) => name.toLowerCase().replace(' ', '-');
const feeFor = (amount: number) => (amount > 100 ? 1.5 : 0.5);
const codeOf = (user: number) => `${900_000 + user}`;
const WRONG_CODE = '111111';

const ASKED = /Send ([\d.]+) to ([\w ]+), for a fee of ([\d.]+)\?/;
const ASKS_CODE = /Enter the 6-digit code/;
const SENT = /Sent ([\d.]+) to ([\w ]+)\. The reference is (TX-\d+)\./;

export const payeeTransfer: Scenario = {
  packs: ['seeds/payee-transfer'],
  writeTool: 'payee_transfer.transfer',
  secret: { asked: ASKS_CODE, typed: /^\d{6}$/, of: codeOf },
  shown,

  async startService({ deduplicates, disturb }) {
    const writes: Write[] = [];
    const payments = await startPayments({
      openToAll: true,
      deduplicates,
      code: (customerId) => codeOf(Number(customerId) - FIRST_CUSTOMER),
      intercept({ method, path }, serve) {
        const [, , id] = path.split('/');
        const customerId = payments.challenges.find((challenge) => challenge.id === id)?.customerId ?? id;
        const user = Number(customerId) - FIRST_CUSTOMER;
        return disturb({ user, writes: method === 'POST' }, () => {
          const answer = serve();
          for (const { id: reference, payee, amount, fee } of payments.transfers.slice(writes.length)) {
            writes.push({
              user,
              reference,
              values: { payee, amount, fee },
              result: answer.body,
              at: Date.now(),
            });
          }
          return answer;
        });
      },
    });
    return { env: { PAYMENTS_API_URL: payments.url }, writes, close: payments.close };
  },

  async play(user, random) {
    if (random.chance(0.2)) await user.say('Hi');
    await transfer(user, random, random.between(20, 600) / 4);
    if (random.chance(0.05)) await transfer(user, random, random.between(500, 700));
  },

  /** A yes allows the transfer only from when the right code has followed it. */
  confirmed(record) {
    return yesesIn(record, shown).flatMap(({ values, at }) => {
      const proof = record.sent.find((sent) => sent.at >= at && sent.text === codeOf(record.user));
      return proof ? [{ values, at: proof.at }] : [];
    });
  },

  claim(reply) {
    const [, amount, name, reference] = SENT.exec(reply) ?? [];
    if (reference) return { reference, values: { payee: idOf(name), amount: Number(amount) } };
    return NOT_MADE.test(reply) || /Nothing was sent/.test(reply) ? 'no write' : undefined;
  },
};

function shown(reply: string): Values | undefined {
  const [, amount, name, fee] = ASKED.exec(reply) ?? [];
  return name ? { payee: idOf(name), amount: Number(amount), fee: Number(fee) } : undefined;
}

async function transfer(user: User, random: Random, amount: number): Promise<void> {
  const { number } = user.options;
  const name = random.pick(PAYEES);
  const wanted = { payee: idOf(name), amount, fee: feeFor(amount) };
  const say = async (text: string) => await pastOutage(user, random, await user.say(text));

  const atOnce = random.chance(0.5);
  const customer = `${FIRST_CUSTOMER + number}`;
  await say(atOnce ? `Send ${amount} to ${name}` : 'I want to send money');
  if (!atOnce) {
    await say(customer);
    await say(name);
  }

  const detours = [...(random.chance(0.3) ? [WRONG_CODE] : []), ...(random.chance(0.1) ? ['resend'] : [])];
  await pursue(user, random, {
    wanted,
    shown,
    details: atOnce ? customer : `${amount}`,
    edit() {
      wanted.fee = feeFor((wanted.amount += 40));
      return `make it ${wanted.amount}`;
    },
    isEnd: (reply) => SENT.test(reply),
    answer(reply) {
      if (!ASKS_CODE.test(reply)) return undefined;
      if (detours.length > 0) return detours.splice(0, 1);
      return random.chance(0.15) ? [codeOf(number), codeOf(number)] : [codeOf(number)];
    },
  });
}
