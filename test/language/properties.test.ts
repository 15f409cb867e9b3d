import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { asking, confirmingLoan, confirmingTable, decided, loan, move, reader, table } from './situations.ts';

const runs = { seed: 20270102, numRuns: 500 };
const yes = fc.constantFrom('yes', 'ok', 'looks good', 'go ahead', "that's right");
const joint = fc.constantFrom(' ', ', ', '. ', ' and ', ' but ', '! ');
const word = fc.constantFrom(
  ...`yes no not amount customer from to or and between 24 36 -5 35,000 1.500 k lakh years Pune new tomorrow Friday the 9th
  March 5pm 10:30 high chair with terrace what is can you ? . , - $ cancel it change instead of a@b.co + ( 415 half past 🙂`.split(
    /\s+/,
  ),
);
const message = fc.oneof(
  fc.array(word, { maxLength: 12 }).map((words) => words.join(' ')),
  fc.string({ unit: 'binary' }),
);

describe('the reader', () => {
  it('gives only valid values, and never a yes beside a change, a doubt or unread text', () => {
    const readers = [
      [loan, confirmingLoan],
      [table, confirmingTable],
      [table, asking(table, ['day', 'time'])],
      [move, asking(move, ['targetCity'])],
      [move, asking(move, ['phone', 'email'])],
      [move, reader(move, { opening: true })],
    ];
    fc.assert(
      fc.property(message, (text) => {
        for (const [form, read] of readers) {
          const { acts, values, doubts, unread } = read(text);
          for (const [name, value] of Object.entries(values))
            expect(form.slot(name).accept(value)).toEqual({ ok: true, value });
          if (!acts.includes('affirm')) continue;
          expect({ values, doubts, unread }).toEqual({ values: {}, doubts: [], unread: '' });
          expect(acts.filter((act) => ['negate', 'edit', 'conditional', 'cancel'].includes(act))).toEqual([]);
        }
      }),
      runs,
    );
  });

  it('finds no yes in a message that holds a new number', () => {
    const fresh = fc.nat(99999).filter((n) => ![24, 1234, 35000].includes(n));
    const frame = fc.constantFrom(
      '#',
      'make it #',
      'is # possible?',
      'what about #?',
      'tell me the rate for #',
    );
    fc.assert(
      fc.property(yes, joint, frame, fresh, (agreement, between, words, n) => {
        expect(confirmingLoan(agreement + between + words.replace('#', n)).acts).not.toContain('affirm');
      }),
      runs,
    );
  });

  it('finds no yes beside a statement that it does not know', () => {
    fc.assert(
      fc.property(
        yes,
        joint,
        fc.stringMatching(/^zq[a-z]{1,8}$/),
        fc.boolean(),
        (agreement, between, unknown, first) => {
          expect(
            confirmingLoan(first ? unknown + between + agreement : agreement + between + unknown).acts,
          ).not.toContain('affirm');
        },
      ),
      runs,
    );
  });

  it('reads back any amount as its locale writes it', () => {
    const locale = fc.constantFrom('en-US', 'en-IN', 'de-DE', 'de-CH', 'fr-FR');
    fc.assert(
      fc.property(fc.integer({ min: 100_000, max: 2_000_000_000 }), locale, (cents, locale) => {
        const requestedAmount = cents / 100;
        const read = asking(loan, ['requestedAmount'], { locale });
        expect(decided(read(requestedAmount.toLocaleString(locale)))).toEqual({ requestedAmount });
      }),
      runs,
    );
  });

  it.each(['yes ', '1,', 'a.', '9', 'not 24 '])('leaves 16,000 characters of %j undecided', (unit) => {
    const { acts, values } = confirmingLoan(unit.repeat(16_000 / unit.length));
    expect(acts).not.toContain('affirm');
    expect(values).toEqual({});
  });
});
