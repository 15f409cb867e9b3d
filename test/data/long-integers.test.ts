import { defaultPayloadConverter } from '@temporalio/common';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { packed, unpackedOutcome } from '../../src/activities/carried.ts';
import { compileSchema } from '../../src/data/json-schema.ts';
import { canonicalJson, readJson, sameJson, writeJson } from '../../src/data/json.ts';
import { compileExpression } from '../../src/expressions/expression.ts';
import { scopeOf } from '../../src/expressions/scope.ts';
import { compileTemplate } from '../../src/expressions/templates/template.ts';
import { payloadConverter } from '../../src/workflows/payload-converter.ts';

const ID = 9007199254740993n;
const long = fc
  .tuple(fc.bigInt(2n ** 53n, 10n ** 40n), fc.constantFrom(1n, -1n))
  .map(([n, sign]) => n * sign);
const text = fc.oneof(
  fc.string({ unit: 'binary' }),
  long.map(String),
  fc.constantFrom('__proto__', 'toJSON', 'isLosslessNumber', 'integers', `":${ID},"`, '12n', '\\'),
);
const { value: documents } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(long, text, fc.maxSafeInteger(), fc.constantFrom(null, true, 0.1, 1e-7, 1e300)),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.array(fc.tuple(text, tie('value')), { maxLength: 4 }).map(Object.fromEntries),
  ),
}));
const holds = (check: (value: any) => void) =>
  fc.assert(
    fc.property(documents, (value) => void check(value)),
    { seed: 53, numRuns: 1000 },
  );

describe('JSON', () => {
  it('is read as it was written', () => holds((value) => expect(readJson(writeJson(value))).toEqual(value)));

  it("crosses Temporal's converter unchanged, as a result or an error's body", () =>
    holds((result) => {
      const crossed = (payload) => JSON.parse(JSON.stringify(packed(payload)));
      const error = { code: 'X', message: '1', body: result };
      expect(unpackedOutcome(crossed({ kind: 'succeeded', result }))).toEqual({ kind: 'succeeded', result });
      expect(unpackedOutcome({ kind: 'failed', error: crossed(error) })).toEqual({ kind: 'failed', error });
    }));

  it('is passed on by a workflow, also from a history that holds a rounded integer', () => {
    const stored = defaultPayloadConverter.toPayload({ kind: 'succeeded', result: { id: 2 ** 53 } });
    const passed = payloadConverter.toPayload(payloadConverter.fromPayload(stored));
    expect(defaultPayloadConverter.fromPayload(passed)).toEqual({
      kind: 'succeeded',
      result: { id: 2 ** 53 },
    });
  });

  it.each([
    ['9007199254740991', 9007199254740991],
    [' -9007199254740993', -ID],
    ['[9007199254740993.00]', [ID]],
    [`{"a":1,"a":\n${ID}}`, { a: ID }],
    [`[1e3,"12\\u006e",${ID}]`, [1000, '12n', ID]],
    ['7'.repeat(1001), '7'.repeat(1001)],
  ])('reads case %#', (source, value) => expect(readJson(source)).toEqual(value));

  it('tells neighbours apart, and takes a double that was stored in full for itself', () => {
    expect([sameJson(ID, ID - 1n), sameJson(ID, `${ID}`), sameJson(2 ** 60, readJson(`${2 ** 60}`))]).toEqual(
      [false, false, true],
    );
    expect(canonicalJson({ b: ID, a: 1 })).toBe(`{"a":1,"b":${ID}}`);
  });
});

it.each([
  [`id == ${ID}`, true],
  [`id == ${ID - 1n}`, false],
  [`id > ${ID - 1n}`, true],
  [`text == id && text > '${ID - 1n}'`, true],
  [`id in [${ID - 1n}, ${ID + 1n}]`, false],
  ['id + 2', ID + 2n],
  ['-id', -ID],
  [`id - ${ID - 1n}`, 1],
  ['id % 10000', 993],
  ['id * 100 / 100', ID],
  ['9007199254740991 + 2', ID],
  ['id / 0', null],
  ['7 / 2', 3.5],
  ["'#' + id", `#${ID}`],
  ['id | number', '9,007,199,254,740,993'],
  ['[id] | json', `[${ID}]`],
])('the expression %s gives %s', (source, value) => {
  expect(compileExpression(source, 'strict').evaluate(scopeOf({ id: ID, text: `${ID}` }))).toBe(value);
});

it('writes one into a JSON template as a number, or inside a text', () => {
  expect(compileTemplate('{"a": {{id}}, "b": "{{id}}"}', 'json').render(scopeOf({ id: ID }))).toBe(
    `{"a": ${ID}, "b": "${ID}"}`,
  );
});

it.each([
  [{ type: 'integer' }, ID, undefined],
  [{ type: 'string' }, ID, 'the value must be string'],
  [{ enum: [ID] }, ID, undefined],
  [{ enum: [ID] }, ID - 1n, `the value must be one of ${ID}`],
  [{ maximum: 2n ** 63n - 1n }, 5, undefined],
  [{ maximum: 2n ** 63n - 1n }, 2n ** 63n, 'the value must be <= 9223372036854775807'],
  [{ uniqueItems: true }, [ID, ID - 1n], undefined],
])('the schema %o judges %s exactly', (schema, value, problem) => {
  expect(compileSchema(schema)(value)).toBe(problem);
});
