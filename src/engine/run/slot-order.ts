/** Holds dates and times against each other and against the clock. */
import type { Json, JsonObject } from '../../data/json.ts';
import { wallClock, type Slot } from '../../language/index.ts';
import { shownValue, titlesOf } from '../reply/showing.ts';
import type { Turn } from '../turn/turn.ts';

export interface Conflict {
  /** The slots whose values cannot stand. */
  slots: string[];
  text: string;
}

const isFuture = ({ schema }: Slot): boolean => schema['x-direction'] === 'future';

/** Whether the time of day is over, on the day that a slot for a future date holds. */
export function hasPassed(turn: Turn, day: Slot | undefined, values: JsonObject, time: string): boolean {
  if (day?.kind !== 'date' || !isFuture(day)) return false;
  const [today, now] = wallClock(turn.input.now, turn.timeZone);
  return values[day.name] === today && time < now;
}

/** The date slot that a time slot goes with: the only one, or the only one in the same role. */
function dayOf({ form }: Turn, time: Slot): Slot | undefined {
  const days = form!.slots.filter(({ kind }) => kind === 'date');
  const [day, other] = days.length > 1 ? days.filter(({ role }) => role === (time.role ?? 'from')) : days;
  return other ? undefined : day;
}

/** What is wrong with the run's values once `given` is added to them. */
export function conflictsIn(turn: Turn, given: JsonObject): Conflict[] {
  const { form, input } = turn;
  if (!form?.slots.some(({ kind, name }) => /^(date|time)/.test(kind) && Object.hasOwn(given, name)))
    return [];
  const values = { ...turn.run.slots, ...given };
  const isNew = (slot: Slot | undefined): boolean => slot !== undefined && Object.hasOwn(given, slot.name);
  const passed = ({ name }: Slot, value: Json): Conflict => ({
    slots: [name],
    text: turn.say('passed', { value: shownValue(turn, name, value) }),
  });
  const conflicts = form.slots.flatMap((slot) => {
    const value = values[slot.name];
    if (typeof value !== 'string' || turn.plan?.choosing.has(slot.name)) return [];
    if (slot.kind === 'date-time')
      return isNew(slot) && isFuture(slot) && Date.parse(value) < input.now ? [passed(slot, value)] : [];
    const day = slot.kind === 'time' ? dayOf(turn, slot) : undefined;
    return (isNew(slot) || isNew(day)) && hasPassed(turn, day, values, value) ? [passed(slot, value)] : [];
  });

  const period = form.period ?? [];
  const [start, end] = period.map(({ name }) => Date.parse(String(values[name])));
  if (end! < start! && period.some(isNew)) {
    const [first, last] = titlesOf(
      turn,
      period.map(({ name }) => name),
    );
    conflicts.push({
      slots: period.filter(isNew).map(({ name }) => name),
      text: turn.say('crossed', { first: first!, last: last! }),
    });
  }
  return conflicts;
}
