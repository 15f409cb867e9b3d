/** What the users of each example pack say, and what its services answer. None of it comes from the packs' tests. */
import type { Json } from '../../src/data/json.ts';

export interface Script {
  openings: string[];
  /** The rest of a conversation that goes well. */
  answers: string[];
  asides: string[];
}

export const COMMON_ASIDES = [
  'no',
  'yes',
  'cancel',
  'try again',
  'start over',
  'blorp',
  'say that again',
  'hello',
];

export const SCRIPTS: Record<string, Script> = {
  loan: {
    openings: ['I want a loan', 'can I borrow money', 'about loans', 'hey there', 'good evening'],
    answers: ['customer 4711', 'amount 20000', '36 months', 'yes', 'yes'],
    asides: ['change the amount to 1000', 'tenure 481 months', 'tenure 6 months', 'I want a loan'],
  },
  'order-cancellation': {
    openings: ['cancel my order', 'please cancel the shoe order'],
    answers: ['order number 90210', 'yes', 'yes'],
    asides: ['change the order number to 555', 'order id 17'],
  },
  'connection-transfer': {
    openings: [
      'move my connection',
      'please relocate the connection',
      'connection transfer',
      'shift my connection',
    ],
    answers: [
      'customerId 31, phone 9123456780',
      'email a@example.org',
      'sourceCity Pune, targetCity Agra',
      'yes',
      'yes',
    ],
    asides: ['change targetCity to Goa', 'email nonsense'],
  },
  'inventory-lookup': {
    openings: ['how many are left', 'check the stock', 'inventory of sandals'],
    answers: ['hiking boots', 'warehouse C', 'warehouse A'],
    asides: ['warehouse Z', 'how many sandals does warehouse B have'],
  },
  faq: {
    openings: ['what are the rates', 'when do you open', 'explain refunds', 'help', 'where is the moon'],
    answers: ['how do I get a refund', 'opening hours'],
    asides: ['faq', 'how long does it take'],
  },
  'support-diagnostic': {
    openings: ['my router is slow', 'reset the firmware', 'the internet is offline', 'modem trouble'],
    answers: ['wifi drops', 'how do I reset the firmware', 'what link was it', 'remind me of your advice'],
    asides: ['which url', 'you told me a pin'],
  },
  'block-card': {
    openings: ['I lost my card', 'my visa was stolen', 'freeze my mastercard', 'block the card'],
    answers: ['4711', 'the visa', 'yes', 'yes'],
    asides: ['the second one', '2222', 'change the customer number to 9'],
  },
  'payee-transfer': {
    openings: ['send money', 'make a payment', 'pay someone', 'wire money'],
    answers: ['4711', 'Ravi', '75', 'yes', '123456', '654321', '111111', '222222'],
    asides: ['resend the code', 'change the amount to 20', '12'],
  },
  reschedule: {
    openings: ['reschedule', 'move my appointment', 'postpone the appointment'],
    answers: ['4711', 'the dentist', '2031-03-12', 'the first one', 'yes', 'yes'],
    asides: ['3 pm', 'change the day to 2031-03-14', '2020-01-01'],
  },
};

/** By a word of the tool's code. The first answer is the usual one. */
export const RESULTS: Record<string, Json[]> = {
  rating: [{ creditRating: 800 }, { creditRating: 750 }],
  fraud: [{ flagged: false }, { flagged: true }],
  debt: [
    { dti: 0.3, availableCredit: 4000 },
    { dti: 0.7, availableCredit: 90000 },
    { dti: 0.3, availableCredit: 10 },
  ],
  submit: [{ applicationId: 'A-5' }],
  count: [{ count: 12 }],
  cards: [
    [
      { id: 'c1', brand: 'Visa', last4: '1111' },
      { id: 'c2', brand: 'Mastercard', last4: '2222' },
    ],
    [],
  ],
  payees: [
    [
      { id: 'p1', name: 'Ravi Rao' },
      { id: 'p2', name: 'Mei Lin' },
    ],
    [],
  ],
  quote: [{ fee: 1.5 }],
  verify: [{ valid: true }, { valid: false }],
  appointments: [
    [
      { id: 'a1', title: 'Dentist', start: '2031-03-05T10:00:00Z' },
      { id: 'a2', title: 'Eye test', start: '2031-03-06T11:00:00Z' },
    ],
    [],
  ],
  free: [
    [
      { id: 's1', start: '2031-03-12T09:00:00Z' },
      { id: 's2', start: '2031-03-12T15:00:00Z' },
    ],
    [],
  ],
};
