/** Data, always as text. */
import type { ReactNode } from 'react';
import { readJson, writeJson } from '../../../src/data/json.ts';

/** Indents JSON, also where it comes as a string. */
export function pretty(value: unknown): string {
  if (typeof value !== 'string') return writeJson(value, 2) ?? '';
  try {
    return /^\s*[[{]/.test(value) ? writeJson(readJson(value), 2) : value;
  } catch {
    return value;
  }
}

const isLong = (value: unknown): boolean => typeof value === 'object' && writeJson(value).length > 40;

/** An object as names and values, and anything else as a block. */
export function Values({ of, none = 'None' }: { of: unknown; none?: string }): ReactNode {
  if (typeof of !== 'object' || of === null || Array.isArray(of)) return <pre>{pretty(of)}</pre>;
  const entries = Object.entries(of);
  if (entries.length === 0) return <p className="muted">{none}</p>;
  return (
    <dl className="values">
      {entries.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          {isLong(value) ? (
            <dd className="whole">
              <pre>{pretty(value)}</pre>
            </dd>
          ) : (
            <dd>{typeof value === 'string' ? value : writeJson(value)}</dd>
          )}
        </div>
      ))}
    </dl>
  );
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;
}
