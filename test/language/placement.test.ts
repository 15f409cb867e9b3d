import { describe, expect, it } from 'vitest';
import {
  asking,
  confirmingLoan,
  confirmingTable,
  decided,
  formOf,
  loan,
  move,
  order,
  reader,
} from './situations.ts';

describe('answers to several slots', () => {
  const read = asking(loan, ['customerId', 'requestedAmount', 'tenureMonths']);

  it.each([
    'customer id 1234, 35000, 24 months',
    '1234 35000 24',
    '1234,35000,24',
    '1234\r\n35000\r\n24',
    'tenure: 24; amount: 35k; customer: 1234',
    'my id is 1234 and I need $35,000 for two years',
    '{"customerId":"1234","requestedAmount":35000,"tenureMonths":24}',
  ])('fills all from %j', (text) => {
    expect(decided(read(text))).toEqual({ customerId: '1234', requestedAmount: 35000, tenureMonths: 24 });
  });

  it.each([
    'customerId 9912, phone 9988776655, email user@zapper.com, sourceCity City1, targetCity City2',
    '9912, 9988776655, user@zapper.com, City1, City2',
  ])('fills untyped slots from %j', (text) => {
    expect(decided(asking(move, move.missing({}))(text))).toEqual({
      customerId: '9912',
      phone: '9988776655',
      email: 'user@zapper.com',
      sourceCity: 'City1',
      targetCity: 'City2',
    });
  });

  it('asks whose a lone number is', () => {
    expect(read('35000').doubts).toEqual([
      { kind: 'unplaced', text: '35000', slots: ['customerId', 'requestedAmount'] },
    ]);
  });

  it('keeps the good values beside a bad one', () => {
    expect(read('1234, -5, 24')).toMatchObject({
      values: { customerId: '1234', tenureMonths: 24 },
      doubts: [{ kind: 'invalid', slot: 'requestedAmount', text: '-5', need: { wording: 'expectBetween' } }],
    });
  });
});

describe('an answer to one slot', () => {
  const read = asking(loan, ['tenureMonths'], { values: { customerId: '1234', requestedAmount: 35000 } });

  it.each(['50000', '$5000', '3', 'AB-12'])('never lands in another when it is bad: %j', (text) => {
    expect(read(text)).toMatchObject({ values: {}, doubts: [{ kind: 'invalid', slot: 'tenureMonths' }] });
  });

  it('may correct an earlier slot by name', () => {
    expect(read('24, and actually the amount is 40000')).toMatchObject({
      acts: ['edit'],
      values: { tenureMonths: 24, requestedAmount: 40000 },
      unread: '',
    });
  });
});

describe('edits at a confirmation', () => {
  it.each([
    ['Ohh wait, I missed one zero. Change amount to 350000.', { requestedAmount: 350000 }],
    ['I missed one zero, it is 350000', { requestedAmount: 350000 }],
    ['Yes, but make it 36 months', { tenureMonths: 36 }],
    ['change customer to 0567', { customerId: '0567' }],
    ['change amount to 5000 and tenure to 12', { requestedAmount: 5000, tenureMonths: 12 }],
    ['not 24, make it 36', { tenureMonths: 36 }],
    ['5678 instead of 1234', { customerId: '5678' }],
    ['change the term from 24 to 36', { tenureMonths: 36 }],
    ['the amount is wrong, it should be 5000', { requestedAmount: 5000 }],
  ])('reads %j', (text, values) => {
    const reading = confirmingLoan(text);
    expect(decided(reading)).toEqual(values);
    expect(reading.acts).toContain('edit');
    expect(reading.acts).not.toContain('affirm');
  });

  it.each([
    ['ok, how about Friday?', { day: '2027-01-08' }],
    ['is there a table at 8pm for five people?', { time: '20:00', guests: 5 }],
    ['main room with a high chair', { area: 'MAIN_ROOM', highChair: true }],
  ])('reads %j', (text, values) => expect(decided(confirmingTable(text))).toEqual(values));

  it.each([
    ['5678', 'unplaced'],
    ['make it 3', 'unplaced'],
    ['not 24', 'negated'],
    ['change the amount', 'unstated'],
    ['amount', 'unstated'],
    ['amount 24 months', 'invalid'],
    ['amount 5000, amount 6000', 'range'],
  ])('asks about %j', (text, kind) => {
    expect(confirmingLoan(text)).toMatchObject({ values: {}, doubts: [{ kind }], unread: '' });
  });

  it.each([
    'increase the amount by 5000',
    'amount 5000 more',
    'double the amount',
    "don't change the amount to 5000",
    'make it 36 months if the rate holds',
    'change the amount by 5000',
  ])('abstains on %j', (text) => expect(confirmingLoan(text).certainty).not.toBe('sure'));
});

describe('an opening message', () => {
  const stock = formOf({ itemType: { enum: ['running shoes', 'boots'] }, warehouseId: {} });

  it.each([
    ['I need a loan for my customer', loan, {}],
    ['Cancel my shoe order.', order, {}],
    ['I want to relocate', move, {}],
    ['Hi, I need a loan of 50k for 2 years', loan, { requestedAmount: 50000, tenureMonths: 24 }],
    ['can I borrow 20000 over 3 years?', loan, { requestedAmount: 20000, tenureMonths: 36 }],
    ['cancel order #48392', order, { orderNumber: '48392' }],
    [
      'Move my electricity connection from City1 to City2.',
      move,
      { sourceCity: 'City1', targetCity: 'City2' },
    ],
    ['move my connection to Pune', move, { targetCity: 'Pune' }],
    ['move from new delhi to navi mumbai', move, { sourceCity: 'new delhi', targetCity: 'navi mumbai' }],
    [
      'How many running shoes are left in warehouse B?',
      stock,
      { itemType: 'running shoes', warehouseId: 'B' },
    ],
  ])('gives just the values in %j', (text, form, values) => {
    expect(decided(reader(form, { opening: true, topic: 'cancel an order, move, loan' })(text))).toEqual(
      values,
    );
  });

  it.each([
    ['I earn 50k and need a loan', loan],
    ["I'm 35 years old and need a loan", loan],
    ["I don't need a loan of 50k", loan],
    ['cancel my 2 orders', order],
    ['move my connection to save money', move],
  ])('stores nothing that may be no value in %j', (text, form) => {
    expect(reader(form, { opening: true })(text).values).toEqual({});
  });
});

describe('a value that may be cut short, or be another slot’s', () => {
  const date = { type: 'string', format: 'date' };
  const form = formOf({
    film: {},
    origin: {},
    destination: {},
    departureDate: date,
    returnDate: date,
    time: { type: 'string', format: 'time' },
    seats: { type: 'integer' },
  });
  const read = (slot, text) => asking(form, [slot])(text);

  it.each([
    ['film', 'I want to see Mamma Mia! Live'],
    ['film', 'Something with Tom Hanks'],
    ['origin', 'I want to visit York'],
    ['destination', 'I am in Leeds'],
    ['destination', 'Departing Leeds'],
    ['departureDate', 'be back by the 9th'],
    ['time', 'morning 12:30'],
    ['seats', '3 others'],
  ])('is not stored as the %s from %j', (slot, text) => expect(read(slot, text).values).toEqual({}));

  it.each([
    ['Alien: Covenant', 'Alien: Covenant'],
    ["Let's watch Love, Simon", 'Love, Simon'],
  ])('is offered whole from %j', (text, film) =>
    expect(asking(formOf({ film: {} }), ['film'])(text).guesses).toEqual({ film }),
  );

  it.each([
    ['destination', "I'd like York", 'York'],
    ['origin', 'from Leeds', 'Leeds'],
    ['film', 'little women', 'little women'],
    ['departureDate', "I'd like the 9th", '2027-01-09'],
    ['time', '12:30 am', '00:30'],
  ])('is still sure as the %s from %j', (slot, text, value) =>
    expect(decided(read(slot, text))).toEqual({ [slot]: value }),
  );
});
