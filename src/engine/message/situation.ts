import { readMessage, type OfferedList, type Reading, type Situation } from '../../language/index.ts';
import { shownAmong } from '../choices/listing.ts';
import { offersOfSlot, type Offer } from '../choices/offers.ts';
import { answerTo } from '../contract/waiting.ts';
import type { Turn } from '../turn/turn.ts';

/** For each slot that the plan offers choices for, its list, or null while that has not been read. */
function listsOf(turn: Turn): Situation['lists'] {
  const slots = [...(turn.plan?.choosing.keys() ?? [])];
  if (slots.length === 0) return undefined;
  const lists = slots.map((slot): [string, OfferedList | null] => {
    if (!Object.hasOwn(turn.run.slots, slot) && turn.run.listing?.slot !== slot) return [slot, null];
    let offers: Offer[] | undefined;
    // Most messages never look at a list that was chosen from earlier.
    const list = {
      get options(): Offer[] {
        return (offers ??= offersOfSlot(turn, slot));
      },
    };
    const shown = turn.run.listing?.slot === slot ? shownAmong(turn, slot, list.options) : [];
    return [slot, Object.assign(list, { shown: shown.map(({ id }) => id) })];
  });
  return Object.fromEntries(lists);
}

function situationOf(turn: Turn): Situation {
  const { waiting, slots, guesses = {}, misses, answered, intent } = turn.run;
  const checked = waiting.kind === 'check' && !waiting.act ? Object.keys(guesses) : [];
  return {
    awaiting: answerTo(waiting.kind),
    asked: [...new Set([...checked, ...turn.asked])],
    question: waiting.question,
    values: slots,
    opening: false,
    topic: turn.config.topics.get(intent),
    lists: listsOf(turn),
    missed: misses > 0,
    answered,
    ...turn.clock,
  };
}

/** Reads a text as the request that opens the current run. `lists` are those that have been read since. */
export function readOpening(turn: Turn, text: string, lists?: Situation['lists']): Reading {
  const known = situationOf(turn);
  const situation: Situation = {
    ...known,
    awaiting: 'nothing',
    asked: [],
    question: '',
    opening: true,
    ...(lists && { values: {}, lists: { ...known.lists, ...lists } }),
  };
  return readMessage(text, turn.form, situation, turn.config.lexicon);
}

/** Reads a text as the current run's next message. */
export function readInRun(turn: Turn, text: string): Reading {
  const situation = situationOf(turn);
  const reading = readMessage(text, turn.form, situation, turn.config.lexicon);
  // A value that fits several slots is for the one among them that the confirmation shows, or that is being checked.
  const [doubt] = reading.doubts;
  const { named = [] } = (situation.awaiting === 'confirmation' && turn.run.confirmations.at(-1)) || {};
  const likely = situation.awaiting === 'check' ? Object.keys(turn.run.guesses ?? {}) : named;
  const shown = doubt?.kind === 'unplaced' ? doubt.slots.filter((slot) => likely.includes(slot)) : [];
  if (shown.length !== 1) return reading;
  return readMessage(
    text,
    turn.form,
    { ...situation, awaiting: 'change', asked: shown },
    turn.config.lexicon,
  );
}
