import { writeJson } from '../../data/json.ts';
import { EXPECTATIONS, type Expectation, type TestTurn } from './test-shape.ts';

/** These name only some of what a turn shows, so when empty they hold for every turn. */
const PARTIAL: Expectation[] = ['slots', 'context', 'expects', 'audit', 'notAudit'];

export function isMessage({ user, choiceId, reset }: TestTurn): boolean {
  return user !== undefined || choiceId !== undefined || reset === true;
}

/** The keys that each bring an event from outside. */
export const EVENT_KEYS = ['callback', 'settle', 'approve', 'refuse', 'operator', 'handBack'] as const;

/** The turn's expectations that could fail. */
export function assertionsOf(turn: TestTurn): Expectation[] {
  return EXPECTATIONS.filter(
    (key) => turn[key] !== undefined && !(PARTIAL.includes(key) && Object.keys(turn[key]!).length === 0),
  );
}

export function describeTurn(turn: TestTurn): string {
  const { user, choiceId, reset, callback, settle, approve, refuse, operator, handBack, wait, now } = turn;
  if (user !== undefined) return writeJson(user);
  if (choiceId !== undefined) return `choice ${choiceId}`;
  if (callback) return `callback for ${callback.wait}`;
  if (settle) return `settle ${settle.tool}`;
  if (approve || refuse) return approve ? `approve ${approve}` : `refuse ${refuse!.action}`;
  if (operator || handBack) return operator ? `operator ${writeJson(operator)}` : 'hand back';
  return reset ? 'reset' : wait ? `wait ${wait}` : `at ${now}`;
}
