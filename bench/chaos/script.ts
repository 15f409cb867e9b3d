/** What the users of every scenario do around a confirmation, and how their yeses are judged. */
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { UserRecord, Values } from './evidence.ts';
import type { Random } from './random.ts';
import type { User } from './user.ts';

export const YESES = ['yes', 'Yes please', 'Looks good, go ahead.'];
export const UNKNOWN = /don't know yet|until I know/;
const NOT_ALLOWED = /not allowed to do that/;

/** The engine's own ways to say that no write was made. */
export const NOT_MADE = /couldn't finish|did not go through|won't go ahead|nothing has been done/i;

/** The values that a reply asks to have confirmed, if it does. */
export type Shown = (reply: string) => Values | undefined;

export interface Wish {
  wanted: Values;
  shown: Shown;
  /** The message that leads to the confirmation. */
  details: string;
  /** Changes `wanted`, and gives the message that says so. */
  edit(this: void): string;
  isEnd(reply: string): boolean;
  /** The messages for a question that comes after the yes. */
  answer?(reply: string): string[] | undefined;
}

/** A yes counts for the values that its sender had read, if the turn just before it still showed them. */
export function yesesIn({ sent, heard }: UserRecord, shown: Shown): { values: Values; at: number }[] {
  const shownIn = (turn: number) => shown(heard.find((reply) => reply.turn === turn)?.text ?? '');
  return sent.flatMap(({ text, inReplyTo, at, receipts: [receipt] }) => {
    const values = shownIn(inReplyTo);
    const stands = receipt && values && isDeepStrictEqual(values, shownIn(receipt.turn - 1));
    return YESES.includes(text) && stands ? [{ values, at }] : [];
  });
}

/** Gives the details, may edit or cancel, then says yes. Returns the last reply, or nothing after a cancel or a refusal. */
export async function pursue(user: User, random: Random, wish: Wish): Promise<string | undefined> {
  const { wanted, shown, details, edit } = wish;
  const yes = () => random.pick(YESES);
  const mustAsk = (reply: string) => {
    if (!isDeepStrictEqual(shown(reply), wanted)) throw new Error(`${JSON.stringify(wanted)} was not shown.`);
  };
  /** A read that the confirmation needs may meet an outage. */
  const ask = async (...texts: string[]) => mustAsk(await pastOutage(user, random, await user.say(...texts)));

  await (random.chance(0.1) ? ask(details, yes()) : ask(details));
  if (random.chance(0.25)) await ask(edit());
  if (random.chance(0.15)) await ask(edit(), yes());
  if (random.chance(0.04)) {
    if (!NOT_MADE.test(await user.say('cancel'))) throw new Error('It was not cancelled.');
    return undefined;
  }

  const { heard } = user.record;
  const before = heard.length;
  await (random.chance(0.2) ? user.say(yes(), yes()) : user.say(yes()));
  for (let meddled = false; ;) {
    const end = heard.slice(before).find(({ text }) => wish.isEnd(text));
    if (end) return end.text;
    if (user.options.forbidden && heard.slice(before).some(({ text }) => NOT_ALLOWED.test(text)))
      return undefined;
    const { text } = heard.at(-1)!;
    const answer = wish.answer?.(text);
    if (answer) await user.say(...answer);
    else if (UNKNOWN.test(text) && !meddled) {
      meddled = true;
      await user.say(random.pick([yes, edit, () => 'try again'])());
    } else if (UNKNOWN.test(text) && user.options.needsOperator) await user.awaitNews();
    else if (shown(text)) await user.say(yes());
    else if (UNKNOWN.test(text) || /try again/.test(text)) await tryAgain(user, random);
    else throw new Error('The reply offers no way on.');
  }
}

/** Tries again for as long as that is offered. */
export async function pastOutage(user: User, random: Random, reply: string): Promise<string> {
  while (/try again/.test(reply)) reply = await tryAgain(user, random);
  return reply;
}

async function tryAgain(user: User, random: Random): Promise<string> {
  await sleep(random.between(200, 2000));
  return await user.say('try again');
}
