import { describe, expect, it } from 'vitest';
import { asking, decided, formOf, move, order, table } from './situations.ts';

const one = (name, schema, situation?) => asking(formOf({ [name]: schema }), [name], situation);

describe('numbers', () => {
  const amount = (locale?) => one('amount', { type: 'number' }, { locale });

  it.each([
    ['35,000', 35000],
    ['3,50,000', 350000],
    ["350'000", 350000],
    ['35 000', 35000],
    ['$35k', 35000],
    ['3.5 lakh', 350000],
    ['1.1 lakh', 110000],
    ['thirty-five thousand', 35000],
    ['two hundred and fifty thousand', 250000],
    ['2 lakh 50 thousand', 250000],
    ['Rs. 500', 500],
    ['a million', 1e6],
    ['1.500,50', 1500.5],
    ['.5', 0.5],
    ['about 900 dollars 😅', 900],
    ['-5', -5],
  ])('reads %j as %d', (text, value) => expect(decided(amount()(text))).toEqual({ amount: value }));

  it('settles a separator by the locale, and asks without one', () => {
    expect(decided(amount('de-DE')('35.000'))).toEqual({ amount: 35000 });
    expect(decided(amount('en-US')('35.000'))).toEqual({ amount: 35 });
    expect(amount()('35.000').doubts).toEqual([
      { kind: 'ambiguous', slot: 'amount', text: '35.000', readings: [35, 35000] },
    ]);
  });

  it.each(['3-4 lakh', '3 to 4 lakh', 'between 300 and 400', '500 or 600', 'under 500'])(
    'asks about the range %j',
    (text) => {
      expect(amount()(text)).toMatchObject({ values: {}, doubts: [{ kind: 'range', slot: 'amount' }] });
    },
  );

  it.each(['1e5', '5m', 'five fifty', '35,00,0', '12345678901234567890', 'not 500'])(
    'stores no fragment of %j',
    (text) => {
      expect(amount()(text).values).toEqual({});
    },
  );

  it.each([
    ['2 years', 24],
    ['a year and a half', 18],
    ['1 year 6 months', 18],
    ['36-month', 36],
  ])('converts %j to months', (text, value) => {
    expect(decided(one('termMonths', { type: 'integer' })(text))).toEqual({ termMonths: value });
  });

  it('refuses a unit that does not convert, and another currency', () => {
    expect(one('termMonths', { type: 'integer' })('10 weeks').doubts).toMatchObject([{ kind: 'invalid' }]);
    expect(one('price', { type: 'number', 'x-unit': 'EUR' })('$20').doubts).toMatchObject([
      { need: { wording: 'expectUnit', values: { unit: 'EUR' } } },
    ]);
  });

  it("knows the author's own unit", () => {
    expect(decided(one('storage', { type: 'number', unit: 'GB' })('50 GB'))).toEqual({ storage: 50 });
  });
});

describe('dates and times', () => {
  const date = (direction, situation?) =>
    one('when', { type: 'string', format: 'date', 'x-direction': direction }, situation);

  it.each([
    ['tomorrow', '2027-01-03'],
    ['the day after tomorrow', '2027-01-04'],
    ['Friday', '2027-01-08'],
    ['Tuesday next week', '2027-01-05'],
    ['December 28', '2027-12-28'],
    ['the 9th', '2027-01-09'],
    ['twenty-first of March', '2027-03-21'],
    ['May 5, 2028', '2028-05-05'],
    ['13/02/2027', '2027-02-13'],
    ['2027-03-01', '2027-03-01'],
    ['in 2 weeks', '2027-01-16'],
  ])('reads %j as %s', (text, when) => expect(decided(date('future')(text))).toEqual({ when }));

  it('looks back for a date in the past', () => {
    expect(decided(date('past')('December 28'))).toEqual({ when: '2026-12-28' });
    expect(date('past')('tomorrow').doubts).toMatchObject([
      { kind: 'invalid', need: { wording: 'expectPast' } },
    ]);
  });

  it("counts from the caller's day", () => {
    const now = Date.parse('2027-01-02T00:30+05:30');
    expect(decided(date('future', { now, timeZone: 'Asia/Kolkata' })('tomorrow'))).toEqual({
      when: '2027-01-03',
    });
    expect(decided(date('future', { now, timeZone: 'America/New_York' })('tomorrow'))).toEqual({
      when: '2027-01-02',
    });
  });

  it('orders day and month by the locale', () => {
    expect(decided(date('future', { locale: 'en-GB' })('03/04/2027'))).toEqual({ when: '2027-04-03' });
    expect(decided(date('future', { locale: 'en-US' })('03/04/2027'))).toEqual({ when: '2027-03-04' });
  });

  it.each([
    ['03/04/2027', 'future', {}],
    ['Saturday', 'future', {}],
    ['December 28', undefined, {}],
    ['next Friday', 'future', { now: Date.parse('2027-01-04T10:00Z') }],
    ['the 9th', 'future', { values: { when: '2027-06-20' } }],
  ])('asks which day %j is', (text, direction, situation) => {
    expect(date(direction, situation)(text)).toMatchObject({ values: {}, doubts: [{ kind: 'ambiguous' }] });
  });

  it.each(['February 30', 'Monday 5 January', '31/31/2027'])('refuses %j, which is no day', (text) => {
    expect(date('future')(text)).toMatchObject({ values: {}, doubts: [{ kind: 'invalid' }] });
  });

  it('reads a stay, where one date may lean on the other', () => {
    const stay = asking(formOf({ checkInDate: {}, checkOutDate: {} }), ['checkInDate', 'checkOutDate']);
    expect(decided(stay('from 4 June to 10 June'))).toEqual({
      checkInDate: '2027-06-04',
      checkOutDate: '2027-06-10',
    });
    expect(decided(stay('from the 4th to the 10th of June'))).toEqual(decided(stay('4 June to the 10th')));
    expect(decided(stay('10 March to 12 March 2031'))).toEqual({
      checkInDate: '2031-03-10',
      checkOutDate: '2031-03-12',
    });
  });

  it.each([
    ['5pm', '17:00'],
    ['9 a.m.', '09:00'],
    ['12 am', '00:00'],
    ['08:30', '08:30'],
    ['10:30', '10:30'],
    ['17:45', '17:45'],
    ['noon', '12:00'],
    ['half past two in the afternoon', '14:30'],
    ['quarter to 1 pm', '12:45'],
    ["7 o'clock in the evening", '19:00'],
  ])('reads %j as %s', (text, time) => expect(decided(asking(table, ['time'])(text))).toEqual({ time }));

  it.each(['at 5', '7:30'])('asks whether %j is before noon', (text) => {
    expect(asking(table, ['time'])(text).doubts).toMatchObject([{ kind: 'ambiguous', slot: 'time' }]);
  });

  it("gives a date with a time the zone's offset on that day", () => {
    const read = one('start', { type: 'string', format: 'date-time' }, { timeZone: 'Europe/Berlin' });
    expect(decided(read('1 July at 3pm'))).toEqual({ start: '2027-07-01T15:00:00+02:00' });
    expect(read('28 March at 02:30').doubts).toMatchObject([{ kind: 'invalid' }]);
  });
});

describe('ids, contacts and choices', () => {
  it.each([
    ["It's 48392.", '48392'],
    ['#0042', '0042'],
    ['ORD-2027-11', 'ORD-2027-11'],
    ['123 456', '123456'],
    ['KXQPLM', 'KXQPLM'],
  ])('reads the id in %j', (text, orderNumber) =>
    expect(decided(asking(order, ['orderNumber'])(text))).toEqual({ orderNumber }),
  );

  it('holds an id to its pattern', () => {
    const read = one('code', { type: 'string', pattern: '^[0-9]{6}$' });
    expect(read('1234').doubts).toMatchObject([
      { kind: 'invalid', slot: 'code', text: '1234', need: { wording: 'expectDigits' } },
    ]);
  });

  it.each([
    ['+91 99887 76655', '+919988776655'],
    ['(415) 555-0134', '4155550134'],
    ['020 7946 0958', '02079460958'],
  ])('reads the phone number %j', (text, phone) =>
    expect(decided(asking(move, ['phone'])(text))).toEqual({ phone }),
  );

  it('reads an email address, and refuses half of one', () => {
    expect(decided(asking(move, ['email'])("it's Ana.B+x@example.co.uk."))).toEqual({
      email: 'Ana.B+x@example.co.uk',
    });
    expect(asking(move, ['email'])('ana@example').doubts).toMatchObject([
      { need: { wording: 'expectEmail' } },
    ]);
  });

  it.each([
    ['the Main Room please', 'MAIN_ROOM'],
    ['OUTSIDE', 'terrace'],
  ])('reads the choice in %j', (text, area) => {
    expect(decided(asking(table, ['area'])(text))).toEqual({ area });
  });

  it('prefers the longer of two choices', () => {
    expect(decided(one('payee', { enum: ['Rent', 'Rent garage'] })('rent garage'))).toEqual({
      payee: 'Rent garage',
    });
  });

  it.each([
    ['yes please', true],
    ['no', false],
    ['with a high chair', true],
    ['no high chair', false],
  ])('reads %j for a boolean', (text, highChair) => {
    expect(asking(table, ['highChair'])(text)).toMatchObject({ acts: [], values: { highChair }, unread: '' });
  });

  it("finds a value by the author's own pattern", () => {
    const read = one('seat', { type: 'string', 'x-patterns': ['sit (?:in|at) (row \\d+)'] });
    expect(decided(read('I want to sit in row 12'))).toEqual({ seat: 'row 12' });
  });
});

describe('free text', () => {
  const city = asking(move, ['targetCity']);

  it.each([
    ['pune', 'pune'],
    ["It's Pune.", 'Pune'],
    ['New York please', 'New York'],
    ['Rio de Janeiro', 'Rio de Janeiro'],
    ['to São Paulo', 'São Paulo'],
  ])('takes %j as the answer', (text, targetCity) => expect(decided(city(text))).toEqual({ targetCity }));

  it.each([
    'I need a loan',
    'block my card',
    'which cities do you serve?',
    'cancel',
    'not Pune',
    'Pune or Goa',
    'no idea',
    'yes',
  ])('stores nothing of %j', (text) => expect(city(text).values).toEqual({}));

  it('takes anything but a command for a verbatim slot', () => {
    const read = one('reference', { type: 'string', 'x-verbatim': true });
    expect(decided(read(' help with loan '))).toEqual({ reference: 'help with loan' });
    expect(read('cancel')).toMatchObject({ acts: ['cancel'], values: {} });
  });
});
