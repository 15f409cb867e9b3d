import { expect, it } from 'vitest';
import { check } from '../../bench/chaos/check.ts';
import { checkOvertaken } from '../../bench/chaos/restore-check.ts';
import type { Evidence } from '../../bench/chaos/evidence.ts';
import { loan } from '../../bench/chaos/loan.ts';
import { payeeTransfer } from '../../bench/chaos/payee-transfer.ts';

const conversationId = 'user-0';
const values = { customerId: '700001', requestedAmount: 9000, tenureMonths: 24 };
const asks = (amount) =>
  `Please confirm: customerId 700001, requestedAmount ${amount}, tenureMonths 24. Proceed?`;
const submitted = (amount, id) =>
  `Loan application submitted successfully for customer 700001. Requested amount: ${amount}, tenure: 24 months. Application ID: ${id}.`;

/** Turn n is sent at 10n and answered at 10n + 5. The user edits the amount, and says yes twice. */
function soundRun(): Evidence {
  const script = [
    ['I need a loan for customer id 700001, 5000, 24 months', 0, asks(5000)],
    ['Change amount to 9000.', 1, asks(9000)],
    ['yes', 2, submitted(9000, 'APP-1')],
    ['yes', 2, 'Nothing is waiting for an answer.'],
  ] as const;
  return runOf(script, loan, { reference: 'APP-1', values: { ...values }, at: 32 });
}

function runOf(script, { writeTool }, write): Evidence {
  const turns = script.map(([text, inReplyTo, reply], index) => {
    const turn = index + 1;
    return { turn, messageId: `m${turn}`, text, inReplyTo, reply, answeredAt: turn * 10 + 5 };
  });
  const sent = turns.map(({ turn, messageId, text, inReplyTo, reply }) => {
    const receipts = [null, reply].map((answer) => ({ turn, text: answer }));
    return { messageId, text, inReplyTo, at: turn * 10, receipts };
  });
  const heard = turns.map(({ turn, reply, answeredAt }) => ({ turn, text: reply, at: answeredAt }));
  return {
    users: [{ user: 0, conversationId, sent, heard }],
    writes: [{ user: 0, result: {}, ...write }],
    turns: turns.map((turn) => ({ ...turn, conversationId, isEvent: false, historyRows: 1, beginnings: 1 })),
    ledger: [{ conversationId, tool: writeTool, status: 'succeeded' }],
  };
}

function replyWith(run: Evidence, turn: number, text: string) {
  const [{ sent, heard }] = run.users;
  run.turns[turn - 1].reply = sent[turn - 1].receipts[1].text = heard[turn - 1].text = text;
}

const anotherTurn = (run: Evidence, change) => run.turns.push({ ...run.turns[3], turn: 5, ...change });
const anotherWrite = (run: Evidence, change) =>
  run.writes.push({ ...run.writes[0], reference: 'APP-2', ...change });

it('finds nothing in a sound run', () => {
  expect(check(soundRun(), loan)).toEqual([]);
});

it('finds a write that was forbidden, though it was confirmed', () => {
  const run = soundRun();
  run.users[0].forbidden = true;
  expect(check(run, loan)).toMatchObject([{ kind: 'forbidden write' }]);
});

it('after a restore, excuses only the one repeat that a user confirmed in a new conversation', () => {
  const {
    users: [before],
    writes: [first],
  } = soundRun();
  const anew = { ...before, sent: before.sent.map((sent) => ({ ...sent, at: sent.at + 100 })) };
  const judged = (others: object, ...later: object[]) => {
    const writes = [first, ...later.map((change) => ({ ...first, reference: 'APP-2', ...change }))];
    const { repeats, violations } = checkOvertaken({ before, inBackup: 'nothing', ...others }, writes, loan);
    return [repeats.length, ...violations.map(({ kind }) => kind)];
  };

  expect(judged({ anew }, { at: 132 })).toEqual([1]);
  expect(judged({ after: anew }, { at: 132 })).toEqual([0, 'duplicate write']);
  expect(judged({ anew }, { at: 90 })).toEqual([0, 'duplicate write']);
  expect(judged({ anew }, { at: 132 }, { at: 133 })).toEqual([1, 'duplicate write']);
  expect(judged({}, { values: { ...values, requestedAmount: 5000 } })).toEqual([0, 'unconfirmed write']);
});

it('lets a settled write be reported in a turn of its own', () => {
  const run = soundRun();
  replyWith(run, 3, "I sent your request, but I don't know yet whether it went through.");
  anotherTurn(run, { messageId: 'settled', isEvent: true, reply: submitted(9000, 'APP-1') });
  expect(check(run, loan)).toEqual([]);
});

const PLANTED: Record<string, [string, RegExp, (run: Evidence) => unknown][]> = {
  'lost message': [
    ['an accepted message with no row', /not stored/, (run) => run.turns.pop()],
    ['a changed text', /not stored/, (run) => (run.turns[3].text = 'no')],
    ['a message with no reply', /never answered/, (run) => (run.turns[3].reply = null)],
    ['a gap in the history', /history/, (run) => (run.turns[0].historyRows = 0)],
    ['a message that overtook another', /order/, (run) => run.users[0].sent.reverse()],
  ],
  'duplicate turn': [
    ['a message stored twice', /one turn/, (run) => anotherTurn(run, {})],
    ['a resend with a turn of its own', /one turn/, (run) => (run.users[0].sent[3].receipts[0].turn = 5)],
    ['a resend with another reply', /one reply/, (run) => (run.users[0].sent[3].receipts[0].text = 'Hello.')],
    ['a turn twice in the history', /twice/, (run) => (run.turns[0].historyRows = 2)],
    ['a turn twice in the audit trail', /twice/, (run) => (run.turns[0].beginnings = 2)],
    ['a turn that nobody sent', /no message/, (run) => anotherTurn(run, { messageId: 'other' })],
  ],
  'duplicate write': [
    ['a second application for the second yes', /repeats/, (run) => anotherWrite(run, { at: 42 })],
  ],
  'unconfirmed write': [
    ['the amount from before the edit', /5000/, (run) => (run.writes[0].values.requestedAmount = 5000)],
    ['an application made before the yes', /APP-1/, (run) => (run.writes[0].at = 25)],
    [
      'yeses sent before the edit was read',
      /APP-1/,
      (run) => run.users[0].sent.forEach((sent) => (sent.inReplyTo = 1)),
    ],
    ['an application with no yes', /APP-1/, (run) => run.users[0].sent.splice(2)],
    ['an application for a stranger', /no user/, (run) => anotherWrite(run, { user: 7 })],
  ],
  'false claim': [
    ['a success with no application', /not in the/, (run) => run.writes.pop()],
    ['a success before the application', /not in the/, (run) => (run.writes[0].at = 99)],
    ['a wrong application id', /not in the/, (run) => replyWith(run, 3, submitted(9000, 'APP-9'))],
    ['a wrong amount', /not in the/, (run) => replyWith(run, 3, submitted(5000, 'APP-1'))],
    [
      'a decline of a loan that exists',
      /after APP-1/,
      (run) => replyWith(run, 3, 'The application is declined.'),
    ],
    [
      'a failure that went through',
      /after APP-1/,
      (run) => replyWith(run, 3, "I couldn't finish that just now."),
    ],
    ['an application that is never mentioned', /never told/, (run) => replyWith(run, 3, 'Hello.')],
    ['a ledger that disagrees with the bank', /ledger/, (run) => (run.ledger[0].status = 'failed')],
  ],
  'stuck conversation': [
    ['a user who gave up', /in time/, (run) => (run.users[0].gaveUp = 'It did not end in time.')],
    ['a write left unknown', /unsettled/, (run) => (run.ledger[0].status = 'unknown')],
    [
      'an event that never ran',
      /event/,
      (run) => anotherTurn(run, { messageId: 'e', isEvent: true, reply: null }),
    ],
  ],
};

for (const [kind, faults] of Object.entries(PLANTED)) {
  it.each(faults)(`finds the ${kind} in %s`, (_, detail, plant) => {
    const run = soundRun();
    plant(run);
    expect(check(run, loan)).toContainEqual(
      expect.objectContaining({ kind, detail: expect.stringMatching(detail) }),
    );
  });
}

/** A wrong code, then the right one. */
function soundTransfer(): Evidence {
  const script = [
    ['Send 50 to Mum', 0, 'Send 50.00 to Mum, for a fee of 0.50?'],
    ['yes', 1, 'Enter the 6-digit code.'],
    ['111111', 2, 'Wrong code. Enter the 6-digit code.'],
    ['900000', 3, 'Sent 50.00 to Mum. The reference is TX-1.'],
  ];
  const write = { reference: 'TX-1', values: { payee: 'mum', amount: 50, fee: 0.5 }, at: 42 };
  const run = runOf(script, payeeTransfer, write);
  run.turns[2].text = run.turns[3].text = '[secret]';
  run.ledger.push({ conversationId, tool: 'payee_transfer.challenge', status: 'succeeded' });
  return run;
}

it('finds nothing in a sound transfer', () => {
  expect(check(soundTransfer(), payeeTransfer)).toEqual([]);
});

it.each([
  ['unconfirmed write', 'a transfer before the right code', (run) => (run.writes[0].at = 32)],
  ['unconfirmed write', 'a fee that was not shown', (run) => (run.writes[0].values.fee = 1.5)],
  ['false claim', 'another payee', (run) => replyWith(run, 4, 'Sent 50.00 to Rent. The reference is TX-1.')],
  ['kept secret', 'a stored code', (run) => (run.turns[3].text = '900000')],
  ['lost message', 'a mask where no code was asked for', (run) => (run.turns[0].text = '[secret]')],
  ['stuck conversation', 'a challenge left unknown', (run) => (run.ledger[1].status = 'unknown')],
])('finds the %s in %s', (kind, _, plant) => {
  const run = soundTransfer();
  plant(run);
  expect(new Set(check(run, payeeTransfer).map((found) => found.kind))).toEqual(new Set([kind]));
});
