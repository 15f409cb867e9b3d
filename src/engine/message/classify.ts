import { leadingGreeting, withoutNegatedRequests } from '../../language/index.ts';
import type { Classifier } from '../contract/config.ts';
import type { Turn } from '../turn/turn.ts';

/** The best matching row of each intent, by priority. What the user says they do not want matches nothing. */
export function classify({ active }: Turn, text: string): Classifier[] {
  let matching = active.classify(text);
  const wanted = matching.length > 0 ? withoutNegatedRequests(text, active.lexicon) : text;
  if (wanted !== text) matching = /[\p{L}\p{N}]/u.test(wanted) ? active.classify(wanted) : [];
  const rows = matching.filter(
    (row, index, all) => all.findIndex(({ intent }) => intent === row.intent) === index,
  );
  if (rows.length < 2) return rows;
  // A greeting before a request is not a second request.
  const greeting = leadingGreeting(text, active.lexicon);
  const greeters = greeting === undefined ? [] : active.classify(greeting).map(({ intent }) => intent);
  const others = rows.filter(({ intent }) => !greeters.includes(intent));
  return others.length > 0 ? others : rows;
}

/** The rows that share the first one's priority, which is the best. */
export function foremost(rows: Classifier[]): Classifier[] {
  return rows.filter(({ priority }) => priority === rows[0]!.priority);
}
