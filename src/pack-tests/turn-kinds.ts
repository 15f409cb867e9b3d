import { EXPECTATIONS, type Expectation, type TestTurn } from './test-shape.ts';

/** These name only some of what a turn shows, so when empty they hold for every turn. */
const PARTIAL: Expectation[] = ['slots', 'context', 'expects', 'audit', 'notAudit'];

export function isMessage({ user, choiceId, reset }: TestTurn): boolean {
  return user !== undefined || choiceId !== undefined || reset === true;
}

/** The turn's expectations that could fail. */
export function assertionsOf(turn: TestTurn): Expectation[] {
  return EXPECTATIONS.filter(
    (key) => turn[key] !== undefined && !(PARTIAL.includes(key) && Object.keys(turn[key]!).length === 0),
  );
}

export function describeTurn({ user, choiceId, reset, callback, settle, wait, now }: TestTurn): string {
  if (user !== undefined) return JSON.stringify(user);
  if (choiceId !== undefined) return `choice ${choiceId}`;
  if (callback) return `callback for ${callback.wait}`;
  if (settle) return `settle ${settle.tool}`;
  return reset ? 'reset' : wait ? `wait ${wait}` : `at ${now}`;
}
