import type { Turn } from '../turn.ts';
import { readMessage } from '../understanding/read-message.ts';
import type { Reading, Situation } from '../understanding/reading.ts';

/** Reads a text against the current run: as its next message, or as the request that opens it. */
export function readInRun(turn: Turn, text: string, opening = false): Reading {
  const { awaiting, asked, question, slots } = turn.run;
  const situation: Situation = {
    ...(opening
      ? { awaiting: 'nothing' as const, asked: [], question: '' }
      : { awaiting: awaiting === 'result' ? 'nothing' : awaiting, asked, question }),
    values: slots,
    opening,
    now: turn.input.now,
    timeZone: turn.timeZone,
    locale: turn.message.locale,
  };
  return readMessage(text, turn.form, situation, turn.config.lexicon);
}
