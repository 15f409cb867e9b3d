/** Answers that only a plan's question can have: a choice, "more", or "send it again". */
import { listedOffers } from '../choices/listing.ts';
import { offersOfSlot, type Offer } from '../choices/offers.ts';
import { pick } from '../choices/pick.ts';
import { repeatsChoice } from '../choices/wishes.ts';
import type { Understanding } from '../pass.ts';
import type { Turn } from '../turn.ts';
import type { ActList } from '../understanding/lexicon.ts';
import type { Reading } from '../understanding/reading.ts';
import { tokenize } from '../understanding/tokens.ts';

const UNDERSTOOD = { understood: true, certain: true, acts: [], values: {}, doubts: [] };
const COMMANDS = ['cancel', 'restart', 'repeat', 'skip', 'resume'];

export function answerToPlan(turn: Turn, text: string, reading: Reading): Understanding | undefined {
  const { plan, run, message } = turn;
  if (!plan?.leads || run.awaiting === 'nothing') return undefined;
  if (turn.secretText !== undefined && wordsOf(turn, text).some((lists) => lists.includes('resend'))) {
    return { ...UNDERSTOOD, wants: 'resend' };
  }
  const listed = listedOffers(turn);
  if (listed && message.choiceId !== undefined) return choosing(listed.slot, [{ id: message.choiceId }]);
  if (
    message.choiceId !== undefined ||
    (reading.unread === '' && reading.acts.some((act) => COMMANDS.includes(act)))
  )
    return undefined;
  if (listed) {
    const picked = pick(turn, listed.slot, text, offersOfSlot(turn, listed.slot), listed.shown);
    if (picked?.kind === 'named' && (picked.offers.length > 0 || !givesOthers(reading, listed.slot)))
      return choosing(listed.slot, picked.offers);
    if (picked?.kind === 'either') return askWhichWay(turn, listed.slot, picked.atPosition, picked.others);
    const words = wordsOf(turn, text);
    const wantsMore =
      words.some((lists) => lists.includes('more')) && words.every((lists) => lists.length > 0);
    if (wantsMore) return { ...UNDERSTOOD, wants: 'more' };
  }
  return reading.unread === '' && !reading.aside ? undefined : changedChoice(turn, text);
}

function choosing(slot: string, offers: { id: string }[]): Understanding {
  return { ...UNDERSTOOD, values: { [slot]: { ids: offers.map(({ id }) => id) } } };
}

function givesOthers({ values, unread }: Reading, slot: string): boolean {
  return unread === '' && Object.keys(values).some((name) => name !== slot);
}

/** "No, the other card's name", said of a choice that was made earlier. */
function changedChoice(turn: Turn, text: string): Understanding | undefined {
  const changes = [...turn.plan!.choosing.keys()].flatMap((slot) => {
    const picked = Object.hasOwn(turn.run.slots, slot)
      ? pick(turn, slot, text, offersOfSlot(turn, slot))
      : undefined;
    return picked?.kind === 'named' && picked.offers.length > 0
      ? [{ slot, change: choosing(slot, picked.offers) }]
      : [];
  });
  const [only] = changes;
  if (
    !only ||
    changes.length > 1 ||
    (text.includes('?') && !wordsOf(turn, text).flat().includes('suggestion'))
  )
    return undefined;
  return repeatsChoice(turn, only.slot, only.change.values[only.slot]!)
    ? { ...UNDERSTOOD, certain: false }
    : only.change;
}

function askWhichWay(turn: Turn, slot: string, { number, label }: Offer, others: Offer[]): Understanding {
  const text = turn.say('positionOrValue', {
    number,
    atPosition: label,
    others: others.slice(0, 5).map((offer) => offer.label),
  });
  turn.pass.repair = { text, awaiting: 'slots', asked: [slot] };
  return UNDERSTOOD;
}

/** The lists that hold each phrase of the text. */
function wordsOf({ config }: Turn, text: string): ActList[][] {
  const tokens = tokenize(text, 40).filter(({ kind }) => kind !== 'stop' && kind !== 'comma');
  const phrases: ActList[][] = [];
  for (let at = 0; at < tokens.length;) {
    const found = config.lexicon.acts.match(tokens, at);
    phrases.push([...(found?.entry ?? [])]);
    at = found?.next ?? at + 1;
  }
  return phrases;
}
