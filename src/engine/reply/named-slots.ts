/** Which slots a response asks for, going by its words. */
import type { Response } from '../contract/config.ts';
import { awaitedBy } from '../contract/waiting.ts';
import { ask, type Decision } from '../run/decision.ts';
import type { Turn } from '../turn/turn.ts';
import { titlesOf } from './showing.ts';

/** The missing slots that the question names, in its order; all of them if it names none. */
export function slotsAskedIn(turn: Turn, question: string): string[] {
  const { missing } = turn;
  const named = turn.run.collecting ? [] : namedIn(turn, question, missing);
  return named.length > 0 ? named : missing;
}

/** A question that is written for several slots is not asked again once some of them are filled. */
export function askForTheRest(turn: Turn, row: Response | undefined): Decision | undefined {
  const { run, missing } = turn;
  if (!row?.exact || row.type !== 'EXACT' || row.format !== 'TEXT' || missing.length === 0 || run.stalled)
    return undefined;
  const { paths, source } = row.exact;
  if (paths.some((path) => path.some((key) => /^missing/.test(key)))) return undefined;
  const before = turn.input.state?.run;
  const again = before?.id === run.id && before.state === run.state && awaitedBy(before).kind === 'slots';
  const outdated = run.collecting
    ? (run.collecting.of ?? 1) > missing.length && !run.collecting.optional
    : again &&
      paths.length === 0 &&
      [Object.keys(run.slots), missing].every((slots) => namedIn(turn, source, slots).length > 0);
  return outdated
    ? ask('slots', missing, turn.say('askMissing', { slots: titlesOf(turn, missing) }))
    : undefined;
}

function namedIn({ form }: Turn, question: string, slots: string[]): string[] {
  const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const text = letters(question);
  const placeOf = (name: string): number =>
    Math.max(text.indexOf(letters(name)), text.indexOf(letters(form?.slot(name)?.label ?? name)));
  return slots.filter((name) => placeOf(name) >= 0).sort((a, b) => placeOf(a) - placeOf(b));
}
