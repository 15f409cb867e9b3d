import type { ReactNode } from 'react';

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const isToday = (date: Date): boolean => date.toDateString() === new Date().toDateString();

/** A time, with its date unless that is today. */
export function When({ at }: { at: string }): ReactNode {
  const date = new Date(at);
  return (
    <time dateTime={at} title={at}>
      {(isToday(date) ? clock : calendar).format(date)}
    </time>
  );
}
