import type { PackCode } from 'turnkeep/extensions';

const ENTRIES = [
  {
    about: /\b(transfer|move|shift)\b.*\bconnection\b/i,
    answer: 'Share customerId, phone, email, source city, and target city. Then confirm to submit transfer.',
  },
  { about: /\b(hours|open|close)\b/i, answer: 'We are open from 9:00 to 17:00, Monday to Friday.' },
  {
    about: /\b(rates?|interest)\b/i,
    answer: 'Loan rates start at 8.5% a year, and depend on the credit check.',
  },
  {
    about: /\b(loan|borrow)\b/i,
    answer: 'Say "I need a loan", and give the customer id, the amount and the tenure.',
  },
  { about: /\b(cancel|refund)/i, answer: 'Say "cancel my order". A refund takes five working days.' },
  {
    about: /^\W*(help|faq)\b/i,
    answer: 'Ask about opening hours, loan rates, refunds or moving a connection.',
  },
];

export default {
  containers: {
    faqSearch: ({ args }) => ({
      answer: ENTRIES.find(({ about }) => about.test(String(args.faq)))?.answer ?? null,
    }),
  },
} satisfies PackCode;
