/** What a private turn comes across and does not keep. Any other turn has no notes, and noting costs it nothing. */
import type { Json, JsonObject } from '../../data/json.ts';
import type { TurnLog } from '../contract/turn-contract.ts';
import type { Turn } from '../turn/turn.ts';
import type { Doubt } from '../../language/index.ts';
import { isPrivate } from './sensitive-slots.ts';

export interface Notes {
  turn: Turn;
  /** Every value offered to a slot, stored or not, and the intents of the runs that were offered one. */
  values: [slot: string, value: Json][];
  doubts: Doubt[];
  intents: Set<string>;
  /** Texts made from earlier turns, in which a value may be cut short or reworded. */
  retellings: string[];
  /** The card numbers that the message gives to slots, as typed. They are sensitive, whatever their slots say. */
  cards: [slot: string, number: string][];
}

const notes = new WeakMap<TurnLog, Notes>();

export function watchTurn(turn: Turn): void {
  if (isPrivate(turn.input))
    notes.set(turn.host.log, { turn, values: [], doubts: [], intents: new Set(), retellings: [], cards: [] });
}

export function notesOf(log: TurnLog): Notes | undefined {
  return notes.get(log);
}

export function noteValues({ host, run }: Turn, values: JsonObject): void {
  const own = notes.get(host.log);
  own?.intents.add(run.intent);
  own?.values.push(...Object.entries(values));
}

export function noteCard({ host }: Turn, slot: string, number: string): void {
  notes.get(host.log)?.cards.push([slot, number]);
}

export function noteDoubt({ host }: Turn, doubt: Doubt): void {
  notes.get(host.log)?.doubts.push(doubt);
}

export function noteRetelling({ host }: Turn, text: string): void {
  notes.get(host.log)?.retellings.push(text);
}
