import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Scan } from '../../src/language/message/scan.ts';
import { asking, confirmingLoan, english, formOf, loan, move, NOW, reader, table } from './situations.ts';

const runs = { seed: 20270102, numRuns: Number(process.env.PROPERTY_RUNS ?? 4000) };
const isYes = (text) => confirmingLoan(text).acts.includes('affirm');

describe("a sequence of the reader's own words", () => {
  const APPROVING = [
    'yes',
    'goAhead',
    'verdict',
    'praise',
    'contentment',
    'acknowledgement',
    'proposedOrder',
  ];
  const ALONGSIDE = ['thanks', 'greeting', 'farewell', 'polite', 'filler', 'and', 'otherOrder'];
  const situation = {
    awaiting: 'confirmation',
    asked: [],
    question: 'Proceed?',
    values: {},
    opening: false,
    now: NOW,
    timeZone: 'UTC',
  };

  /** Tries every way to cut the text into phrases, with none of the reader's own weighing. */
  function isBuiltOfApprovals(text) {
    const scan = new Scan(text, undefined, situation, english);
    const from = (at, approved) =>
      at === scan.tokens.length
        ? approved
        : [...APPROVING, ...ALONGSIDE].some((list) =>
            scan.ends(list, at).some((next) => next > at && from(next, approved || APPROVING.includes(list))),
          );
    return from(0, false);
  }

  const all = [...english.vocabulary].filter((word) => /^[a-z]+$/.test(word));
  const leading = [...APPROVING, ...ALONGSIDE]
    .flatMap((list) => [...english.rules[list].firstWords])
    .filter((word) => all.includes(word));
  const word = fc.oneof({ weight: 3, arbitrary: fc.constantFrom(...leading) }, fc.constantFrom(...all));

  it('is a yes only if it is built of whole phrases, one of which approves', () => {
    let yeses = 0;
    fc.assert(
      fc.property(fc.array(word, { minLength: 1, maxLength: 5 }), (words) => {
        const text = words.join(' ');
        // A question may follow "and", and is made of any words.
        if (!isYes(text) || confirmingLoan(text).aside) return;
        yeses++;
        expect(isBuiltOfApprovals(text), text).toBe(true);
      }),
      runs,
    );
    expect(yeses).toBeGreaterThan(100);
  });

  it('is no yes once a word that denies, hedges or objects is put anywhere in it', () => {
    const yes = fc.constantFrom(
      'yes',
      'ok',
      'that is right',
      'looks good to me',
      'yes please go ahead',
      'that works for me thanks',
    );
    const spoiler = fc.constantFrom(
      ...'not never if unless but maybe too later wrong except cancel stop wait less'.split(' '),
    );
    fc.assert(
      fc.property(yes, spoiler, fc.nat(), (text, extra, place) => {
        const words = text.split(' ');
        expect(isYes(text)).toBe(true);
        expect(isYes(words.toSpliced(place % (words.length + 1), 0, extra).join(' '))).toBe(false);
      }),
      { ...runs, numRuns: 1000 },
    );
  });
});

describe('a sure value', () => {
  const answer = fc.constantFrom(
    [asking(table, ['day']), 'day', ['Friday', 'tomorrow', '5 May', 'the 9th']],
    [asking(table, ['time']), 'time', ['7pm', 'noon', '17:30']],
    [asking(table, ['guests']), 'guests', ['4', 'six people']],
    [asking(table, ['area']), 'area', ['terrace', 'the main room']],
    [asking(loan, ['requestedAmount']), 'requestedAmount', ['5000', '$20k', 'two lakh']],
    [asking(move, ['targetCity']), 'targetCity', ['Pune', 'New York']],
    [asking(move, ['email']), 'email', ['dana@example.com']],
    [asking(formOf({ fullName: {} }), ['fullName']), 'fullName', ['Dana Cole']],
    [reader(table, { opening: true, topic: 'book a table' }), 'day', ['Friday', '5 May']],
  );
  const frame = fc.constantFrom('#', '# please', 'yes, #', "it's #");
  const sentence = (modifier) =>
    fc.tuple(answer, fc.nat(), frame, modifier).map(([[read, slot, values], pick, around, change]: any) => {
      const value = values[pick % values.length];
      return {
        read,
        slot,
        plain: around.replace('#', () => value),
        changed: around.replace('#', () => change.replace('#', () => value)),
      };
    });

  it('is neither sure nor a guess under a negation or an exception', () => {
    const denial = fc.constantFrom(
      'not #',
      'never #',
      'anything but #',
      'except #',
      'other than #',
      '# is no good',
      "# won't work",
      '# is not right',
      "I don't want #",
      'rather than #',
      'apart from #',
      '# is impossible',
    );
    fc.assert(
      fc.property(sentence(denial), ({ read, slot, plain, changed }) => {
        expect(read(plain).values, plain).toHaveProperty(slot);
        expect({ ...read(changed).values, ...read(changed).guesses }, changed).not.toHaveProperty(slot);
      }),
      { ...runs, numRuns: 1500 },
    );
  });

  it('is no longer that sure value beside a word that the reader does not know', () => {
    const unknown = fc.oneof(
      fc.stringMatching(/^zq[aeiou][a-z]{1,5}$/),
      fc.constantFrom('alternate', 'provisional', 'minus', 'nearer', 'beyond'),
    );
    const modifier = fc
      .tuple(unknown, fc.boolean())
      .map(([word, first]) => (first ? `${word} #` : `# ${word}`));
    fc.assert(
      fc.property(sentence(modifier), ({ read, slot, plain, changed }) => {
        expect(read(changed).values[slot], changed).not.toEqual(read(plain).values[slot]);
      }),
      { ...runs, numRuns: 1500 },
    );
  });
});
