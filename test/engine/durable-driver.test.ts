import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { runDurably } from '../../src/engine/drivers/durable.ts';
import { joinCode } from '../../src/connectors/tools/load-code.ts';
import { configOf, converse } from '../support/in-memory.ts';
import { APPROVING, SUBMIT, TO_CONFIRMATION } from '../support/loan.ts';

const config = await configOf('seeds/loan');
const stored = (value) => JSON.parse(JSON.stringify(value));

/** Runs a turn as a worker does: from the top each time, with the journal stored in between. */
async function drive({ state, number = 3, text = 'yes', code = () => ({}) }: any) {
  const message = { id: `m${number}`, text, seenTurn: number - 1 };
  const input = { conversationId: 'c', nonce: 'n', number, now: 0, message, state, config, hasModel: false };
  const logs = [];
  for (let journal = { entries: {} }; ;) {
    const run = await runDurably(input, journal, {
      archive: {} as any,
      extensions: joinCode([code(journal)]).extensions,
    });
    logs.push(run.log.events);
    if (run.kind === 'finished') return { ...run.result, logs, journal };
    journal = stored(run.journal);
    for (const key of run.pending) {
      const entry = journal.entries[key];
      entry.outcome = { kind: 'succeeded', result: APPROVING[entry.request.name] ?? {} };
    }
  }
}

async function confirmationState() {
  const chat = converse(config, { now: () => 0 });
  await chat.sayAll(...TO_CONFIRMATION);
  return chat.conversation.state;
}

describe('the durable driver', () => {
  it('gives the replies of the in-memory driver, and each re-run only adds to the audit trail', async () => {
    const texts = [
      ...TO_CONFIRMATION,
      'yes',
      'no',
      'make it 36 months',
      'cancel',
      'hi',
      'what?',
      'amount -5',
      'reset',
    ];
    await fc.assert(
      fc.asyncProperty(fc.array(fc.constantFrom(...texts), { maxLength: 6 }), async (rest) => {
        const chat = converse(config, { tools: APPROVING, now: () => 0 });
        let state = null;
        for (const [index, text] of [...TO_CONFIRMATION, ...rest].entries()) {
          const durable = await drive({ state, number: index + 1, text });
          state = stored(durable.state);
          expect(await chat.say(text)).toMatchObject(durable.reply);
          for (const log of durable.logs) expect(durable.logs.at(-1).slice(0, log.length)).toEqual(log);
        }
      }),
      { seed: 7, numRuns: 60 },
    );
  });

  it('suspends past a catch and a finally in a custom step', async () => {
    const seen = [];
    const step = {
      name: 'Lookup',
      after: 'GuardrailStep',
      async run(turn) {
        try {
          seen.push((await turn.task('lookup')).kind);
        } catch {
          seen.push('caught');
        } finally {
          seen.push('finally');
        }
      },
    };
    const code = () => ({ steps: [step], tasks: { lookup: { safety: 'read', run() {} } } });
    const { logs } = await drive({ state: null, number: 1, text: 'hi', code });
    expect(logs).toHaveLength(2);
    expect(seen).toEqual(['succeeded', 'finally']);
  });

  it('fails a turn whose code changed after a write, reports the write, and ends its run', async () => {
    const diverting = { name: 'New', before: 'McpToolStep', run: () => ({ reply: 'Closed today.' }) };
    const code = (journal) => (journal.entries[`tool:${SUBMIT}`] ? { steps: [diverting] } : {});
    const { reply } = await drive({ state: await confirmationState(), code });
    expect(reply).toMatchObject({ success: false, errorCode: 'JOURNAL_MISMATCH', state: 'UNKNOWN' });
    expect(reply.payload.value).toContain(SUBMIT);
  });

  it('fails a turn that asks for a recorded effect with other arguments', async () => {
    const code = (journal) => ({
      tasks: { lookup: { safety: 'read', run() {} } },
      hooks: [
        {
          name: 'h',
          steps: ['GuardrailStep'],
          before: (_, turn) => turn.task('lookup', { n: Object.keys(journal.entries).length }),
        },
      ],
    });
    const { reply } = await drive({ state: await confirmationState(), code });
    expect(reply).toMatchObject({ errorCode: 'JOURNAL_MISMATCH', state: 'CONFIRMATION' });
  });
});
