import fc from 'fast-check';
import { expect, it } from 'vitest';
import { compileSchema } from '../../src/data/json-schema.ts';
import { compileRegex } from '../../src/data/regex.ts';

it('never accepts a pattern that then fails on a message', () => {
  const piece = fc.constantFrom(...String.raw`a 7 _ | ^ $ ' , - \b \d \s \w ( ) * [ \ {2`.split(' '), ' ');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
      let matches;
      try {
        matches = compileRegex(pieces.join(''));
      } catch {
        return;
      }
      expect(matches('a 7')).toBeTypeOf('boolean');
    }),
    { seed: 7, numRuns: 3000 },
  );
});

it.each([
  { type: 'strng' },
  { enum: [] },
  { nullable: true },
  { id: 'old' },
  { $ref: '#/nowhere' },
  { properties: { a: { pattern: '(' } } },
  { patternProperties: { '(': { type: 'string' } } },
])('refuses the schema %j before any value meets it', (schema) => {
  expect(() => compileSchema(schema)).toThrow('Bad JSON Schema');
});
