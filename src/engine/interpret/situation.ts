import { shownValues } from '../choices/offers.ts';
import type { Turn } from '../turn.ts';
import { readMessage } from '../understanding/read-message.ts';
import type { Reading, Situation } from '../understanding/reading.ts';

/** Reads a text against the current run: as its next message, or as the request that opens it. */
export function readInRun(turn: Turn, text: string, opening = false): Reading {
  const { awaiting, asked, question, slots } = turn.run;
  const situation: Situation = {
    awaiting: opening || awaiting === 'result' ? 'nothing' : awaiting,
    asked: opening ? [] : asked,
    question: opening ? '' : question,
    values: turn.plan?.choosing.size ? shownValues(turn) : slots,
    opening,
    now: turn.input.now,
    timeZone: turn.timeZone,
    locale: turn.state.locale,
  };
  const reading = readMessage(text, turn.form, situation, turn.config.lexicon);
  // A value that fits several slots is for the one among them that the confirmation shows.
  const [doubt] = reading.doubts;
  const { named = [] } = (awaiting === 'confirmation' && turn.run.confirmations.at(-1)) || {};
  const shown = doubt?.kind === 'unplaced' ? doubt.slots.filter((slot) => named.includes(slot)) : [];
  if (shown.length !== 1) return reading;
  return readMessage(
    text,
    turn.form,
    { ...situation, awaiting: 'change', asked: shown },
    turn.config.lexicon,
  );
}
