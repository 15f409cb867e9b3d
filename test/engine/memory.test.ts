import { describe, expect, it } from 'vitest';
import { configOf, converse, failing } from '../support/in-memory.ts';

const notes = (exact_text, memory = {}) =>
  configOf({
    convengine: { flow: { memory } },
    ce_intent: [{ intent_code: 'NOTE' }],
    ce_intent_classifier: [{ intent_code: 'NOTE', rule_type: 'REGEX', pattern: '^(note|show)' }],
    ce_response: [
      {
        intent_code: 'NOTE',
        state_code: 'IDLE',
        exact_text: `{{#if userText =~ /show.*/}}${exact_text}{{else}}ok{{/if}}`,
      },
    ],
  });
const numbered = (count) => Array.from({ length: count }, (_, index) => `note ${index + 1}`);
const SUMMARY = '[{{memory.session_summary}}]';

describe('the summary', () => {
  it('quotes the newest turns, as many as are set', async () => {
    const chat = converse(await notes(SUMMARY, { 'recent-turns-for-summary': 2 }));
    expect((await chat.sayAll(...numbered(6), 'show')).text).toBe(
      '[User: note 5\nAssistant: ok\nUser: note 6\nAssistant: ok]',
    );
  });

  it('keeps within its size, and loses the oldest text first', async () => {
    const chat = converse(await notes(SUMMARY, { 'summary-max-chars': 60 }));
    const { text } = await chat.sayAll(`note ${'x'.repeat(9000)}`, 'note last', 'show');
    expect(text).toHaveLength(62);
    expect(text).toMatch(/note last\nAssistant: ok]$/);
  });

  it('is empty when memory is off', async () => {
    const reply = await converse(await notes(SUMMARY, { enabled: false })).sayAll('note 1', 'show');
    expect(reply.text).toBe('[]');
    expect(reply.stages).not.toContain('MEMORY_UPDATED');
  });

  it("starts with the model's digest, which is asked for after every third turn and is in no reply's count", async () => {
    const chat = converse(await notes(SUMMARY), { model: () => 'DIGEST' });
    const reply = await chat.sayAll(...numbered(6), 'show');
    expect(reply).toMatchObject({ modelCalls: 0, text: expect.stringMatching(/^\[DIGEST\nUser: note 4/) });
    expect(chat.prompts.map(({ text }) => text.match(/note \d|DIGEST/g))).toEqual([
      numbered(3),
      ['DIGEST', 'note 4', 'note 5', 'note 6'],
    ]);
  });

  it('costs no model call where no template reads it', async () => {
    const chat = converse(await notes('nothing'), { model: () => 'DIGEST' });
    await chat.sayAll(...numbered(7));
    expect(chat.prompts).toEqual([]);
  });
});

describe('a reset', () => {
  it('leaves nothing earlier in the summary, the recall or the history', async () => {
    const config = await notes(`${SUMMARY} {{memory_recall}} {{conversation_history}}`);
    const chat = converse(config, { model: () => 'secret digest' });
    expect((await chat.sayAll('note secret', 'note b', 'note c', 'show secret')).text).toContain(
      'note secret',
    );
    expect((await chat.sayAll('reset', 'show secret')).text).not.toMatch(/note|digest/);
  });
});

describe("a pack's memory store", () => {
  it('is read before the intent is resolved, and gets each summary', async () => {
    const written = [];
    const memoryStore = {
      read: () => 'Prefers email.',
      write: ({ args }) => void written.push(args.summary),
    };
    const reply = await converse(await notes('{{memory_recall}}'), { code: { memoryStore } }).say('show');
    expect(reply.text).toBe('Prefers email.');
    expect(reply.stages.indexOf('MEMORY_INJECTED')).toBeLessThan(reply.stages.indexOf('INTENT_RESOLVED'));
    expect(written).toEqual(['User: show\nAssistant: Prefers email.']);
  });

  it('does not fail the turn when it is down', async () => {
    const memoryStore = { read: failing(), write: failing() };
    const reply = await converse(await notes('<{{memory_recall}}>'), { code: { memoryStore } }).say('show');
    expect(reply).toMatchObject({
      success: true,
      text: '<>',
      stages: expect.arrayContaining(['MEMORY_READ_FAILED']),
    });
  });
});
