import { compileForm, compileLexicon, readMessage } from '../../src/language/index.ts';

export const english = compileLexicon();

/** Saturday, 2 January 2027. */
export const NOW = Date.parse('2027-01-02T10:00:00Z');

export const formOf = (properties, lexicon = english) =>
  compileForm({ type: 'object', properties, required: Object.keys(properties) }, lexicon);

export const loan = formOf({
  customerId: { type: 'string' },
  requestedAmount: { type: 'number', minimum: 1000, maximum: 50_000_000 },
  tenureMonths: { type: 'integer', minimum: 6, maximum: 480 },
});
export const move = formOf({ customerId: {}, phone: {}, email: {}, sourceCity: {}, targetCity: {} });
export const order = formOf({ orderNumber: { type: 'string' } });
export const table = formOf({
  day: { type: 'string', format: 'date', 'x-direction': 'future' },
  time: { type: 'string', format: 'time' },
  guests: { type: 'integer', minimum: 1, maximum: 12 },
  area: { enum: ['terrace', 'MAIN_ROOM'], 'x-enum-aliases': { terrace: ['outside'] } },
  highChair: { type: 'boolean' },
});

/** A reader of messages in one situation. */
export function reader(form, situation = {}, lexicon = english) {
  const rest = {
    awaiting: 'nothing',
    asked: [],
    question: '',
    values: {},
    opening: false,
    now: NOW,
    timeZone: 'UTC',
  };
  return (text) => readMessage(text, form, { ...rest, ...situation }, lexicon);
}

export const asking = (form, asked, situation = {}) =>
  reader(form, { awaiting: 'slots', asked, ...situation });

export const confirmingLoan = reader(loan, {
  awaiting: 'confirmation',
  values: { customerId: '1234', requestedAmount: 35000, tenureMonths: 24 },
  question: 'Please confirm: customerId 1234, requestedAmount 35000, tenureMonths 24. Proceed?',
});

export const confirmingTable = reader(table, {
  awaiting: 'confirmation',
  values: { day: '2027-01-07', time: '19:00', guests: 2, area: 'terrace', highChair: false },
  question: 'Book a table for 2 on Thursday at 19:00?',
});

/** The values of a reading that is fully decided, or else the whole reading, so that a failure shows why. */
export const decided = (reading) =>
  reading.certainty !== 'sure' || reading.doubts.length ? reading : reading.values;
