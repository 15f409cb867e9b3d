import { describe, expect, it } from 'vitest';
import { compileSchema } from '../../src/data/json-schema.ts';
import { compileForm, compileLexicon } from '../../src/language/index.ts';
import { decided, english, formOf, loan, reader, table } from './situations.ts';

describe('a JSON Schema', () => {
  it.each(['http://json-schema.org/draft-07/schema#', 'https://json-schema.org/draft/2020-12/schema'])(
    'compiles twice under %s, with unknown keywords and formats',
    ($schema) => {
      const schema = (maximum) => ({
        $schema,
        $id: 'https://example.com/same',
        'x-note': 1,
        properties: { n: { maximum }, s: { format: 'odd' } },
      });
      const [low, high] = [compileSchema(schema(1)), compileSchema(schema(9))];
      expect(low({ n: 5, s: 'x' })).toBe('n must be <= 1');
      expect(high({ n: 5, s: 'x' })).toBeUndefined();
    },
  );

  it('keeps its patterns apart, and survives one that backtracks', () => {
    const check = compileSchema({ properties: { a: { pattern: '^(a+)+$' }, b: { pattern: 'b' } } });
    expect(check({ a: 'aa', b: 'abc' })).toBeUndefined();
    expect(check({ a: `${'a'.repeat(5000)}!` })).toMatch(/^a must match/);
  });

  it.each([
    [{ properties: { a: { pattern: '(?=x)y' } } }, /lookahead/],
    [{ properties: { a: { type: 'txt' } } }, /Bad JSON Schema/],
    [{ properties: { a: { 'x-patterns': ['abc'] } } }, /Slot a: .*needs a group/],
    [{ properties: { a: { 'x-direction': 'up' } } }, /past or future/],
    [
      { properties: { a: { enum: ['x'], 'x-enum-aliases': { y: ['z'] } } } },
      /"y", which is not one of its choices/,
    ],
  ])('is refused with the cause: %j', (schema, cause) =>
    expect(() => compileForm(schema, english)).toThrow(cause),
  );
});

describe('a slot', () => {
  it.each([
    [loan, 'requestedAmount', '35000', 35000],
    [loan, 'customerId', 1234, '1234'],
    [table, 'area', 'Terrace', 'terrace'],
    [table, 'highChair', 'true', true],
  ])('converts without loss (%#)', (form, name, given, value) =>
    expect(form.slot(name).accept(given)).toEqual({ ok: true, value }),
  );

  it.each([
    ['requestedAmount', -5, 'expectBetween'],
    ['requestedAmount', '0x1000', 'expectMoney'],
    ['tenureMonths', 24.5, 'expectWhole'],
    ['customerId', ' ', 'expectId'],
    ['customerId', null, 'expectId'],
  ])('says what %s must be when given %j', (name, given, wording) =>
    expect(loan.slot(name).accept(given)).toMatchObject({ ok: false, need: { wording } }),
  );

  it('takes its type from a definition', () => {
    const form = compileForm(
      { $defs: { n: { type: 'integer', maximum: 3 } }, properties: { rooms: { $ref: '#/$defs/n' } } },
      english,
    );
    expect(form.slot('rooms').accept('4')).toEqual({
      ok: false,
      need: { wording: 'expectAtMost', limits: { limit: 3 } },
    });
  });
});

describe('missing slots', () => {
  it('include those with an invalid value, in schema order', () => {
    expect(loan.missing({ tenureMonths: 2, requestedAmount: 5000 })).toEqual(['customerId', 'tenureMonths']);
  });

  it('follow conditions, dependencies and nested requirements', () => {
    const form = compileForm(
      {
        properties: { way: {}, address: { type: 'object', required: ['zip'] }, gift: {}, note: {} },
        if: { properties: { way: { const: 'post' } }, required: ['way'] },
        then: { required: ['address'] },
        dependentRequired: { gift: ['note'] },
      },
      english,
    );
    expect(form.missing({})).toEqual([]);
    expect(form.missing({ way: 'post', address: {}, gift: 'mug' })).toEqual(['address', 'note']);
  });
});

describe('word lists', () => {
  it('can be extended and replaced for another language', () => {
    const german = compileLexicon({
      replace: { yes: ['ja', 'natürlich'] },
      extend: { link: ['auf'], change: ['ändere'], numbers: ['zwei=2'], units: ['jahr|jahre=year'] },
    });
    const form = formOf({ termMonths: { type: 'integer', aliases: ['Laufzeit'] } }, german);
    const read = reader(form, { awaiting: 'confirmation', values: { termMonths: 12 } }, german);
    expect(read('Ja, natürlich!').acts).toEqual(['affirm']);
    expect(read('yes').unread).toBe('yes');
    expect(decided(read('Ändere Laufzeit auf zwei Jahre'))).toEqual({ termMonths: 24 });
  });

  it('name the mistake in an override', () => {
    expect(() => compileLexicon({ extend: { yess: ['ja'] } })).toThrow(
      /no word list "yess".*yes, .*approval/,
    );
    expect(() => compileLexicon({ extend: { numbers: ['zwei'] } })).toThrow(/phrase=number/);
  });
});
