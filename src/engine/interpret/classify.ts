import type { Classifier } from '../config.ts';
import type { Turn } from '../turn.ts';
import { readInRun } from './situation.ts';

/** The best matching row of each intent, by priority. */
export function classify(turn: Turn, text: string): Classifier[] {
  const rows = turn.active
    .classify(text)
    .filter((row, index, all) => all.findIndex(({ intent }) => intent === row.intent) === index);
  if (rows.length < 2) return rows;
  const greeting = leadingGreeting(turn, text);
  const greeters = greeting === undefined ? [] : turn.active.classify(greeting).map(({ intent }) => intent);
  const others = rows.filter(({ intent }) => !greeters.includes(intent));
  return others.length > 0 ? others : rows;
}

/** A greeting before a request is not a second request. */
function leadingGreeting(turn: Turn, text: string): string | undefined {
  const words = text.trim().split(/\s+/, 3);
  return [3, 2, 1]
    .map((count) => words.slice(0, count).join(' '))
    .find((start) => {
      const { acts, unread, aside } = readInRun(turn, start);
      return acts.includes('greeting') && unread === '' && aside === '';
    });
}

/** Those that share the best priority. */
export function foremost(rows: Classifier[]): Classifier[] {
  return rows.filter(({ priority }) => priority === rows[0]!.priority);
}
