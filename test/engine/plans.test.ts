import { describe, expect, it } from 'vitest';
import { configOf, converse, failing, inTurn } from '../support/in-memory.ts';

const scope = { intent_code: 'TRIP', state_code: 'WORKING' };
const rule = (phase, state_code, filter, action_value) => ({
  phase,
  intent_code: 'TRIP',
  state_code,
  rule_type: 'JSON_PATH',
  match_pattern: `$[?(${filter})]`,
  action: 'SET_STATE',
  action_value,
});
const READS = ['seats', 'rooms', 'weather'];
const WRITES = ['flight', 'hotel', 'pay', 'unflight', 'unhotel'];

const trip = (steps, ...others) =>
  configOf(
    {
      ce_intent: [{ intent_code: 'TRIP' }],
      ce_intent_classifier: [{ intent_code: 'TRIP', rule_type: 'CONTAINS', pattern: 'trip' }],
      ce_prompt_template: Object.entries({ IDLE: 'CONFIRM', DONE: 'FINAL', REFUSED: 'FINAL' }).map(
        ([state_code, interaction_mode]) => ({
          intent_code: 'TRIP',
          state_code,
          response_type: 'TEXT',
          interaction_mode,
        }),
      ),
      ce_response: [
        { intent_code: 'TRIP', state_code: 'IDLE', exact_text: 'Book it?' },
        { intent_code: 'TRIP', state_code: 'ANY', exact_text: '{{mcp.finalAnswer}}' },
      ],
      ce_rule: [
        rule('PRE_AGENT_MCP', 'IDLE', "@.inputParams.routing_decision == 'PROCEED_CONFIRMED'", 'WORKING'),
        rule('POST_AGENT_MCP', 'WORKING', '@.mcp.lifecycle.error == false', 'DONE'),
      ],
      ce_mcp_tool: [...READS, ...WRITES].map((tool_code) => ({
        tool_code,
        tool_group: 'FILES',
        ...scope,
        safety: READS.includes(tool_code) ? 'read' : 'once',
      })),
      ce_mcp_planner: [{ ...scope, plan: { steps, answer: 'Booked.' } }],
    },
    ...others,
  );
const OK = Object.fromEntries([...READS, ...WRITES].map((name) => [name, { id: `${name}-1`, left: 3 }]));

async function confirmed(steps, tools = {}, { others = [], ...options } = {} as any) {
  const chat = converse(await trip(steps, ...others), { tools: { ...OK, ...tools }, ...options });
  return { ...chat, reply: await chat.sayAll('a trip', 'yes') };
}

describe('reads side by side', () => {
  const steps = [
    {
      parallel: READS.map((tool) => ({
        tool,
        stop: { if: `${tool}.left == 0`, state: 'REFUSED', answer: `No ${tool}.` },
      })),
    },
    { tool: 'pay' },
  ];

  it('are all under way before any has answered', async () => {
    const waiting = [];
    const meet = () =>
      new Promise((resolve) => waiting.push(resolve) === 3 && waiting.forEach((go) => go({ left: 1 })));
    const { reply } = await confirmed(steps, { seats: meet, rooms: meet, weather: meet });
    expect(reply.state).toBe('DONE');
  });

  it('are judged in the order written', async () => {
    const { reply, called } = await confirmed(steps, { rooms: { left: 0 }, weather: failing() });
    expect([reply.state, reply.text, called()]).toEqual(['REFUSED', 'No rooms.', READS]);
  });

  it('repeat only the one that failed', async () => {
    const chat = await confirmed(steps, { rooms: inTurn(failing(), OK.rooms) });
    expect((await chat.say('try again')).state).toBe('DONE');
    expect(chat.called()).toEqual([...READS, 'rooms', 'pay']);
  });

  it.each([
    [[{ tool: 'seats' }, { tool: 'pay' }], 'not a plain read'],
    [[{ tool: 'seats' }, { tool: 'rooms', args: { id: 'seats.id' } }], 'needs the result of seats'],
  ])('are refused where they are not independent: %j', async (parallel, cause) => {
    await expect(trip([{ parallel }])).rejects.toThrow(cause);
  });
});

describe('a stop that names no state', () => {
  it('ends the run with its answer, and no rule completes it', async () => {
    const { reply } = await confirmed([{ tool: 'seats', stop: { if: 'seats.left < 9', answer: 'Full.' } }]);
    expect(reply).toMatchObject({ intent: 'UNKNOWN', text: 'Full.' });
  });
});

describe('compensation', () => {
  const steps = [
    { tool: 'flight', compensate: { tool: 'unflight', args: { id: 'flight.id' } } },
    { tool: 'hotel', compensate: { tool: 'unhotel', args: { id: 'hotel.id' } } },
    { tool: 'pay', stop: { status: 402, state: 'REFUSED', answer: 'The card was declined.' } },
  ];
  const ALL = ['flight', 'hotel', 'pay', 'unhotel', 'unflight'];

  it('undoes the earlier writes, latest first, when a later one fails for good', async () => {
    const { reply, calls, called } = await confirmed(steps, { pay: failing('refused', 400) });
    expect(reply).toMatchObject({
      intent: 'UNKNOWN',
      text: "I couldn't finish that. Undone: hotel; flight.",
    });
    expect(called()).toEqual(ALL);
    expect(calls.at(-1)).toMatchObject({ args: { id: 'flight-1' }, writeKey: expect.any(String) });
  });

  it('follows a business no too', async () => {
    const { reply } = await confirmed(steps, { pay: failing('refused', 402) });
    expect(reply).toMatchObject({ state: 'REFUSED', text: 'The card was declined. Undone: hotel; flight.' });
  });

  it('waits while a retry may help, and runs if the user cancels', async () => {
    const chat = await confirmed(steps, { pay: failing() });
    expect(chat.called()).toEqual(ALL.slice(0, 3));
    expect((await chat.say('cancel')).text).toBe("Okay, I won't go ahead. Undone: hotel; flight.");
    expect(chat.called()).toEqual(ALL);
  });

  it('runs before the flow starts over', async () => {
    const chat = await confirmed(steps, { pay: failing() });
    expect((await chat.say('start over')).text).toContain('Undone: hotel; flight.');
  });

  it('never runs while an outcome is unknown', async () => {
    const chat = await confirmed(steps, { pay: failing('unknown') });
    await chat.sayAll('cancel', 'try again', 'start over');
    expect(chat.called()).toEqual(ALL.slice(0, 3));
  });

  it('goes on from where it failed, however late, and never forward again', async () => {
    let now = 0;
    const chat = await confirmed(
      steps,
      { pay: failing('refused', 400), unflight: inTurn(failing(), {}) },
      { now: () => now },
    );
    expect(chat.reply.text).toContain("couldn't yet undo");
    now += 86_400_000;
    expect((await chat.say('try again')).text).toBe("I couldn't finish that. Undone: hotel; flight.");
    expect(chat.called()).toEqual([...ALL, 'unflight']);
  });
});

describe('a tool that answers later', () => {
  const later = { seconds: 60, waiting: 'Waiting for the hotel.', late: 'The hotel did not answer.' };
  const steps = [
    {
      tool: 'hotel',
      args: { url: 'callback_url' },
      await: later,
      stop: { if: '!hotel.ok', state: 'REFUSED', answer: 'No room.' },
    },
    { tool: 'pay', args: { room: 'hotel.room' } },
  ];
  const callback = (chat, result) =>
    chat.say('', { event: { kind: 'callback', wait: chat.calls[0].args.url.split('/').at(-2), result } });

  it('keeps the flow waiting, and goes on with the callback, once', async () => {
    const chat = await confirmed(steps, {}, { now: () => 5 });
    expect([chat.reply.text, chat.conversation.wakeAt]).toEqual([later.waiting, 60_005]);
    for (const message of ['yes', 'no', 'any news?'])
      expect((await chat.say(message)).text).toContain(later.waiting);
    expect(await callback(chat, { ok: true, room: 12 })).toMatchObject({ state: 'DONE', text: 'Booked.' });
    expect((await callback(chat, { ok: true, room: 13 })).text).toBe('');
    expect([chat.called(), chat.calls[1].args, chat.conversation.wakeAt]).toEqual([
      ['hotel', 'pay'],
      { room: 12 },
      null,
    ]);
  });

  it("judges the callback's body", async () => {
    expect((await callback(await confirmed(steps), { ok: false })).text).toBe('No room.');
  });

  it('tells the user at the deadline, and ignores an early timer and a late callback', async () => {
    let now = 0;
    const chat = await confirmed(steps, {}, { now: () => now });
    expect((await chat.say('', { event: { kind: 'timer' } })).text).toBe('');
    now = 60_000;
    expect((await chat.say('', { event: { kind: 'timer' } })).text).toBe(later.late);
    expect((await callback(chat, { ok: true, room: 1 })).text).toBe('');
    expect(chat.called()).toEqual(['hotel']);
  });

  it('reports in the middle of another flow, which then goes on', async () => {
    const chat = await confirmed(steps, {}, { others: ['seeds/order-cancellation'] });
    await chat.say('cancel my order');
    expect((await callback(chat, { ok: true, room: 1 })).text).toBe(
      'Booked. Back to where we were. What is your order number?',
    );
  });
});

describe('settling an unknown write', () => {
  const steps = [{ tool: 'flight' }, { tool: 'pay', args: { id: 'flight.id' } }];
  const unknown = () => confirmed(steps, { flight: inTurn(failing('unknown'), OK.flight) });
  const FAILED = { kind: 'failed', error: { code: 'SETTLED', message: 'Not there.' } };

  it('as made lets the flow go on with its result', async () => {
    const chat = await unknown();
    expect(
      (await chat.conversation.settle('flight', { kind: 'succeeded', result: { id: 'F9' } })).state,
    ).toBe('DONE');
    expect(chat.calls.map(({ name, args }) => [name, args.id])).toEqual([
      ['flight', undefined],
      ['pay', 'F9'],
    ]);
  });

  it('as not made offers a retry, and sends nothing unasked', async () => {
    const chat = await unknown();
    expect((await chat.conversation.settle('flight', FAILED)).payload.value).toMatch(
      /did not go through.*try again/,
    );
    expect(chat.called()).toEqual(['flight']);
    expect((await chat.say('try again')).state).toBe('DONE');
  });

  it('after a reset still tells the user', async () => {
    const chat = await unknown();
    await chat.say('reset');
    const { payload } = await chat.conversation.settle('flight', { kind: 'succeeded', result: {} });
    expect(payload.value).toBe('Your earlier request did go through: flight.');
  });
});
