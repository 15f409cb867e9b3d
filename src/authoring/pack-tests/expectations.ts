/** Compares what a turn did with what its test expects. */
import { isObject, parseJson, sameJson, writeJson, type Json, type JsonObject } from '../../data/json.ts';
import { compileRegex } from '../../data/regex.ts';
import type { AuditEvent, Reply } from '../../engine/index.ts';
import type { Path } from './read-tests.ts';
import type { Expectation, TestTurn, TextMatch } from './test-shape.ts';

/** A call, with the keys by which a test can describe it. */
export type SeenCall = JsonObject & { name: string };

export interface Seen {
  reply: Reply;
  events: Pick<AuditEvent, 'stage' | 'payload'>[];
  calls: SeenCall[];
  prompt: string;
}

export interface Mismatch {
  /** Within the turn. */
  path: Path;
  message: string;
  expected?: Json;
  actual?: Json;
}

type Checks = { [Key in Expectation]: (expected: NonNullable<TestTurn[Key]>, seen: Seen) => Mismatch[] };

const code = (text: string): string => text.trim().toUpperCase();

const CHECKS: Checks = {
  reply: (expected, { reply }) => textDifferences(expected, reply.payload.value),
  prompt: (expected, { prompt }) => textDifferences(expected, prompt),
  json: (expected, { reply }) => differences(expected, parseJson(reply.payload.value) ?? reply.payload.value),
  intent: (expected, { reply }) => differences(code(expected), reply.intent),
  state: (expected, { reply }) => differences(code(expected), reply.state),
  error: (expected, { reply }) => differences(code(expected), reply.errorCode),
  modelCalls: (expected, { reply }) => differences(expected, reply.modelCalls),
  // A reply's context holds the slots under their own names.
  slots: (expected, { reply }) => differences(expected, reply.context, true),
  context: (expected, { reply }) => differences(expected, reply.context, true),
  expects: (expected, { reply }) => differences(expected, reply.expects ?? {}, true),
  choices: (expected, { reply }) =>
    differences(
      expected,
      (reply.choices ?? []).map((choice) => (choice as JsonObject).label!),
    ),
  progress: (expected, { events }) =>
    differences(
      expected,
      events.filter(({ stage }) => stage === 'VERBOSE').map(({ payload }) => payload.text!),
    ),
  calls(expected, { calls }) {
    const wanted = expected.map((call) => (typeof call === 'string' ? { name: call } : call));
    const [names, made] = [wanted, calls].map((list) => list.map(({ name }) => name)) as [string[], string[]];
    if (!sameJson(names.map(code), made.map(code))) return [differs([], names, made)];
    return wanted.flatMap(({ name: _name, ...parts }, index) =>
      Object.entries(parts).flatMap(([key, value]) =>
        differences(value, calls[index]![key], false, [index, key]),
      ),
    );
  },
  audit(expected, { events }) {
    let next = 0;
    for (const [index, given] of expected.entries()) {
      const { stage, payload = {} } = typeof given === 'string' ? { stage: given } : given;
      const faultsAt = events.map((event, at) =>
        at >= next && code(event.stage) === code(stage)
          ? differences(payload, event.payload, true, [index, 'payload'])
          : undefined,
      );
      next = faultsAt.findIndex((faults) => faults?.length === 0) + 1;
      if (next > 0) continue;
      const message = `has no ${stage}${index > 0 ? ' after the stages before it' : ''}`;
      return faultsAt.find(Boolean) ?? [{ path: [index], message, actual: events.map((one) => one.stage) }];
    }
    return [];
  },
  notAudit: (expected, { events }) =>
    expected.flatMap((stage, index) =>
      events.some((event) => code(event.stage) === code(stage))
        ? [{ path: [index], message: `names ${stage}, which occurred` }]
        : [],
    ),
};

export function compareTurn(turn: TestTurn, keys: Expectation[], seen: Seen): Mismatch[] {
  const { success, errorCode, message } = seen.reply;
  if (!success && turn.error === undefined) {
    const cause = seen.events.findLast(({ stage }) => stage === 'ENGINE_UNKNOWN_FAILURE')?.payload.message;
    const why = typeof cause === 'string' ? cause : message;
    return [{ path: [], message: `The turn failed with ${errorCode}: ${why}` }];
  }
  return keys.flatMap((key) =>
    CHECKS[key](turn[key] as never, seen).map((found) => ({ ...found, path: [key, ...found.path] })),
  );
}

function textDifferences(expected: TextMatch, actual: string): Mismatch[] {
  // A YAML block ends in a line break that nobody means.
  if (typeof expected === 'string') return differences(expected.trim(), actual.trim());
  const { contains = [], lacks = [], matches } = expected;
  const fault = (key: string, part: string): Mismatch => ({
    path: [key],
    message: `does not hold for ${writeJson(part)}`,
    actual,
  });
  return [
    ...[contains].flat().flatMap((part) => (actual.includes(part) ? [] : [fault('contains', part)])),
    ...[lacks].flat().flatMap((part) => (actual.includes(part) ? [fault('lacks', part)] : [])),
    ...(matches && !compileRegex(matches)(actual) ? [fault('matches', matches)] : []),
  ];
}

/** The innermost places that differ. Where `partial`, other keys may be present, and null stands for absent. */
function differences(expected: Json, actual: Json | undefined, partial = false, path: Path = []): Mismatch[] {
  if (isObject(expected) && isObject(actual)) {
    const keys = new Set([...Object.keys(expected), ...(partial ? [] : Object.keys(actual))]);
    return [...keys].flatMap((key) =>
      key in expected
        ? differences(expected[key]!, actual[key], partial, [...path, key])
        : [{ path: [...path, key], message: 'is not expected', actual: actual[key] }],
    );
  }
  if (Array.isArray(expected) && Array.isArray(actual) && expected.length === actual.length)
    return expected.flatMap((item, index) => differences(item, actual[index], partial, [...path, index]));
  if (actual === undefined && !(partial && expected === null))
    return [{ path, message: 'is missing', expected }];
  return sameJson(expected, actual ?? null) ? [] : [differs(path, expected, actual!)];
}

function differs(path: Path, expected: Json, actual: Json): Mismatch {
  return { path, message: 'differs', expected, actual };
}
