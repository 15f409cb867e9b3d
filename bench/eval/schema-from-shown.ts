import type { Json, JsonObject } from '../../src/data/json.ts';

/*
 * Turns the values that a confirmation showed into a schema and held values, and judges a reply's changes.
 * Labels are normalised here, apart from the reader, so that one of its mistakes cannot pass as right.
 */

export type Shown = Record<string, string>;

/** The dialogues of the Schema-Guided Dialogue dataset take place on Friday, 1 March 2019. */
export const DIALOGUE_NOW = Date.UTC(2019, 2, 1);

const NUMBERS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const WEEKDAYS = 'monday tuesday wednesday thursday friday saturday sunday'.split(' ');
const MAX_CHOICES = 5;

const inDigits = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[a-z]+/g, (word) => (NUMBERS.includes(word) ? String(NUMBERS.indexOf(word)) : word));

function dateOf(label: string): string | undefined {
  const text = label.toLowerCase();
  const weekday = WEEKDAYS.findIndex((name) => text.includes(name));
  let day = Number(/\d+/.exec(text)?.[0]);
  if (weekday >= 0) day = weekday + (text.includes('next') ? 4 : -3);
  else if (text.includes('tomorrow')) day = text.includes('after') ? 3 : 2;
  else if (text.includes('today')) day = 1;
  return day ? new Date(Date.UTC(2019, 2, day)).toISOString().slice(0, 10) : undefined;
}

function timeOf(label: string): string | undefined {
  const text = inDigits(label);
  const [, hours, minutes = '0'] = /(\d+)(?::(\d+))?/.exec(text) ?? [];
  if (!hours) return undefined;
  let hour = Number(hours);
  if (/pm|afternoon|evening|night/.test(text)) hour = (hour % 12) + 12;
  else if (/am|morning/.test(text) && !text.includes('quarter to')) hour %= 12;
  const shift = text.includes('half')
    ? 30
    : text.includes('quarter to')
      ? -15
      : text.includes('quarter')
        ? 15
        : 0;
  return new Date((hour * 60 + Number(minutes) + shift) * 60_000).toISOString().slice(11, 16);
}

function numberOf(label: string): number | undefined {
  const plain = label.replace(/[$,]|\s*(dollars|bucks)/gi, '');
  if (/^\d+(\.\d+)?$/.test(plain)) return Number(plain);
  const tens = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
  let [total, group] = [0, 0];
  for (const word of plain.toLowerCase().split(/[\s-]+/)) {
    if (word === 'thousand') [total, group] = [total + (group || 1) * 1000, 0];
    else if (word === 'hundred') group = (group || 1) * 100;
    else if (tens.includes(word)) group += 20 + 10 * tens.indexOf(word);
    else if (NUMBERS.includes(word)) group += NUMBERS.indexOf(word);
    else if (word !== 'and' && word !== 'a') return undefined;
  }
  return total + group;
}

/** For the slots of one service, the values of those that only ever show a few. */
export function choicesFromShown(all: Shown[]): Record<string, string[]> {
  const seen = new Map<string, Map<string, string>>();
  const counts = new Map<string, number>();
  for (const [name, value] of all.flatMap((shown) => Object.entries(shown))) {
    seen.set(name, (seen.get(name) ?? new Map<string, string>()).set(value.toLowerCase(), value));
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const few = [...seen].filter(([name, { size }]) => size <= MAX_CHOICES && counts.get(name)! >= size * 4);
  return Object.fromEntries(few.map(([name, values]) => [name, [...values.values()]]));
}

function propertyOf(name: string, value: string, choices: string[] | undefined): JsonObject {
  if (/(^|_)date($|_)/.test(name)) return { type: 'string', format: 'date', 'x-direction': 'future' };
  if (/(^|_)time($|_)/.test(name)) return { type: 'string', format: 'time' };
  if (/^(true|false)$/i.test(value)) return { type: 'boolean' };
  if (/^\d{1,3}$/.test(value)) return { type: 'integer', minimum: 0 };
  if (/^\$[\d,.]+$/.test(value)) return { type: 'number', 'x-unit': 'USD' };
  return choices ? { type: 'string', enum: choices } : { type: 'string' };
}

/** A label's value as a slot of this schema holds it. */
function valueOf(property: JsonObject, label: string): Json | undefined {
  if (property.format === 'date') return dateOf(label);
  if (property.format === 'time') return timeOf(label);
  if (property.type === 'boolean') return label.toLowerCase() === 'true';
  if (property.type !== 'string') return numberOf(label);
  const choices = (property.enum ?? []) as string[];
  return choices.find((choice) => choice.toLowerCase() === label.toLowerCase()) ?? label;
}

export interface Inferred {
  schema: JsonObject;
  values: JsonObject;
}

export function schemaFromShown(shown: Shown, choices: Record<string, string[]> = {}): Inferred {
  const properties: JsonObject = {};
  const values: JsonObject = {};
  for (const [name, label] of Object.entries(shown)) {
    const property = propertyOf(name, label, choices[name]);
    const value = valueOf(property, label);
    properties[name] = value === undefined ? { type: 'string' } : property;
    values[name] = value ?? label;
  }
  return { schema: { type: 'object', properties, required: Object.keys(shown) }, values };
}

const propertyAt = ({ schema }: Inferred, name: string): JsonObject | undefined =>
  (schema.properties as Record<string, JsonObject>)[name];

/** Whether `after`, the values held after the reply, are those shown with exactly the labelled changes. */
export function changesMatch(inferred: Inferred, changes: Shown, after: JsonObject): boolean {
  return Object.keys({ ...inferred.values, ...changes }).every((name) => {
    const [property, label] = [propertyAt(inferred, name), changes[name]];
    if (!property) return false;
    const wanted = label === undefined ? inferred.values[name] : valueOf(property, label);
    return String(wanted).toLowerCase() === String(after[name]).toLowerCase();
  });
}
