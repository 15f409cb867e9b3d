import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { http, LOAN_TURNS } from '../support/conversation.ts';
import { startScriptedModel } from '../support/scripted-model.ts';
import { startStack } from '../support/stack.ts';
import { until } from '../support/until.ts';

/** Answers from what its prompt holds, as a model would. */
function script({ purpose, prompt }) {
  if (purpose === 'understand') return { acts: [], intents: [], values: {}, confidence: 0.2 };
  if (prompt.includes('Summary so far')) return 'The user is fixing a router.';
  if (prompt.includes('FAQ entry:')) return /FAQ entry: (.*)/.exec(prompt)[1];
  return `Based on our previous troubleshooting, you should use ${/https?:.*/.exec(prompt.split('Earlier turns:')[1])}`;
}

const TROUBLES = [
  'The wifi is slow upstairs',
  'The router light is red',
  'My internet drops at night',
  'thanks',
];
const RECALL = 'Wait, what link did you tell me to use for the firmware reset again?';

describe.each(['no model', 'the scripted model'])('all six example packs, with %s', (kind) => {
  let stack, model;
  beforeAll(async () => {
    model = kind === 'no model' ? undefined : await startScriptedModel(script);
    stack = await startStack({ packs: ['seeds'], env: model?.env });
  });
  afterAll(() => Promise.all([stack.stop(), model?.close()]));

  async function talk(...messages) {
    const chat = stack.conversation();
    const replies = [];
    for (const message of messages) replies.push(await chat.say(message));
    /** The turn's audit rows hold these stages in this order, with these contents. */
    const expectStages = async (turn, expected) => {
      const { body } = await http(`${stack.url}/api/v2/conversation/audit/${chat.id}`);
      const served = body
        .filter((row) => row.turn === turn)
        .map((row) => ({ stage: row.stage, payload: JSON.parse(row.payloadJson) }));
      let from = 0;
      for (const [stage, payload] of Object.entries(expected)) {
        from = served.findIndex((row, at) => at >= from && row.stage === stage);
        expect(served[from], stage).toMatchObject({ stage, payload });
      }
    };
    return { chat, replies, expectStages, texts: replies.map(({ payload }) => payload.value) };
  }

  it('answers the FAQ', async () => {
    const question = 'How do I transfer my electricity connection?';
    const answer =
      'Share customerId, phone, email, source city, and target city. Then confirm to submit transfer.';
    const { replies, expectStages } = await talk(question);
    expect(replies).toMatchObject([
      { intent: 'FAQ', state: 'IDLE', payload: { value: answer }, modelCalls: model ? 1 : 0 },
    ]);
    await expectStages(1, {
      USER_INPUT: { text: question },
      DIALOGUE_ACT_CLASSIFIED: { dialogueAct: 'QUESTION' },
      INTERACTION_POLICY_DECIDED: { policyDecision: 'RECLASSIFY_INTENT' },
      INTENT_RESOLVED: { intent: 'FAQ' },
      RESOLVE_RESPONSE_SELECTED: { responseType: 'DERIVED' },
      ASSISTANT_OUTPUT: { output: answer },
      MEMORY_UPDATED: { summaryChars: expect.any(Number), recalled: false },
    });
  });

  it('transfers a connection', async () => {
    const { texts, replies, expectStages } = await talk(
      'Move my electricity connection from City1 to City2.',
      'customerId 9912, phone 9988776655, email user@zapper.com, sourceCity City1, targetCity City2',
      'yes',
    );
    expect(texts).toEqual([
      'Please provide customerId, phone, and email.',
      'Do you want to move this connection right away?',
      expect.stringMatching(/^The transfer from City1 to City2 is requested\. Your reference is TR-\w+\.$/),
    ]);
    expect(replies.map(({ state }) => state)).toEqual([
      'COLLECT_INPUTS',
      'AWAITING_CONFIRMATION',
      'COMPLETED',
    ]);
    await expectStages(1, {
      INTENT_RESOLVED: { intent: 'CONNECTION_TRANSFER' },
      SCHEMA_INCOMPLETE: { missingFields: ['customerId', 'phone', 'email'] },
      RULE_MATCH: { state: 'IDLE' },
      ASSISTANT_OUTPUT: { state: 'COLLECT_INPUTS' },
    });
  });

  it('cancels an order', async () => {
    const { texts, expectStages } = await talk('Cancel my shoe order.', "It's 48392.", 'Yes please do that.');
    expect(texts).toEqual([
      'What is your order number?',
      'Are you sure you want to cancel order 48392?',
      'Order 48392 has been completely cancelled.',
    ]);
    await expectStages(3, {
      DIALOGUE_ACT_CLASSIFIED: { dialogueAct: 'AFFIRM' },
      INTERACTION_POLICY_DECIDED: { policyDecision: 'EXECUTE_PENDING_ACTION' },
      PENDING_ACTION_EXECUTED: { status: 'EXECUTED', pendingActionRef: 'stripeCancelTask' },
      RULE_APPLIED: { state: 'CANCELLED' },
    });
  });

  it('looks up stock by SQL', async () => {
    const { texts, expectStages } = await talk('How many running shoes are left in warehouse B?');
    expect(texts).toEqual(['We currently have 421 units of running shoes allocated to warehouse B.']);
    await expectStages(1, {
      VERBOSE: { text: 'Checking the inventory database...' },
      TOOL_ORCHESTRATION_DISPATCH: { toolGroup: 'INVENTORY_DB' },
      TOOL_ORCHESTRATION_RESULT: { toolResult: { count: 421 } },
      ASSISTANT_OUTPUT: { output: texts[0] },
    });
  });

  const between = Array.from({ length: 13 }, (_, index) => TROUBLES[index % TROUBLES.length]);

  it('recalls at turn 15 the link of turn 1', async () => {
    const { texts, chat, expectStages } = await talk('My router needs a firmware reset', ...between, RECALL);
    expect(texts[14]).toBe(
      'Based on our previous troubleshooting, you should use http://router.local/admin_reset with the default PIN 1234.',
    );
    await expectStages(15, {
      MEMORY_INJECTED: { recalledTurns: [1], session_summary: expect.not.stringContaining('admin_reset') },
      INTENT_RESOLVED: { intent: 'SUPPORT_DIAGNOSTIC' },
      MEMORY_UPDATED: { recalled: true, newSummary: expect.stringContaining('admin_reset') },
    });
    if (!model) return;
    await until(
      async () =>
        (
          await stack.database.query(
            'select 1 from ce_conversation where conversation_id = $1 and digest is not null',
            [chat.id],
          )
        )[0],
    );
    const { turn } = await chat.say(RECALL);
    await expectStages(turn, {
      MEMORY_INJECTED: { session_summary: expect.stringMatching(/^The user is fixing a router/) },
    });
  });

  it('recalls whichever link was given, and none after a reset', async () => {
    const link = `https://help.example/${crypto.randomUUID()}`;
    const { texts } = await talk(
      `The engineer told me that the firmware reset page is ${link}`,
      ...between,
      RECALL,
      'reset',
      RECALL,
    );
    expect(texts[14]).toContain(link);
    expect(texts[16]).not.toContain('http');
  });

  it('runs the loan with no model call', async () => {
    const before = model?.requests.length;
    const { replies } = await talk(...LOAN_TURNS);
    expect(replies.at(-1).state).toBe('COMPLETED');
    expect(model?.requests.slice(before).filter(({ prompt }) => /loan|35000/.test(prompt)) ?? []).toEqual([]);
  });
});
