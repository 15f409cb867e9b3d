import assert from 'node:assert';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { stringify } from 'yaml';
import { explore } from '../../src/config-repo/check/graph/explore.ts';
import { configOf, converse, failing, writePack } from '../support/in-memory.ts';
import { diceOf } from './dice.ts';
import { randomFlow } from './random-flow.ts';
import { Referee } from './referee.ts';

const FLOWS = Number(process.env.FUZZ_FLOWS ?? 300);
const FIRST_SEED = Number(process.env.FUZZ_SEED ?? 1);
const CONVERSATIONS_PER_FLOW = 3;
/** After the erratic turns, a helpful user and a sound back end must get to the end within this many. */
const TURNS_TO_END = 60;

const folder = writePack({});

/** One run: erratic at first, and then either helped to its end or cancelled. */
async function hold(config, graph, { armsOf, slots }, { below, chance, oneOf }, transcript: string[]) {
  const referee = new Referee(armsOf);
  const erraticTurns = below(25);
  const leaves = chance(0.3);
  const answered = new Set<string>();
  let erratic = true;
  let unknown: string | undefined;

  const backEnd = (args, { name, writeKey, transient }) => {
    // A resend under the key of a write that took effect only gets its answer.
    if (answered.has(writeKey)) return ((unknown = undefined), { n: 1 });
    const fault =
      erratic && chance(0.15) ? oneOf(writeKey ? ['none', 'refused', 'unknown'] : ['none']) : undefined;
    const works = !fault || fault === 'unknown';
    transcript.push(`    ${name} ${JSON.stringify(args)} ${fault ?? ''}`);
    referee.sees(name, args, works);
    if (writeKey && works) answered.add(writeKey);
    if (fault === 'refused') referee.allowsUndo();
    if (fault === 'unknown' && !transient) unknown = name;
    return fault ? failing(fault, fault === 'refused' ? 422 : 503)() : { n: 1 + below(erratic ? 9 : 7) };
  };
  // The engine takes whatever a tool throws for an outage, so a broken invariant is kept for after the turn.
  let broken;
  const tool = (args, request) => {
    try {
      return backEnd(args, request);
    } catch (error) {
      if (error instanceof assert.AssertionError) broken ??= error;
      throw error;
    }
  };
  const tools = Object.fromEntries([...config.toolByCode.values()].map(({ code }) => [code, tool]));
  const { conversation } = converse(config, { tools });

  const say = (text: string, last) => {
    transcript.push(`> ${text}`);
    const { slots: held, waiting } = conversation.state.run;
    if (text === 'yes' && last.expects?.kind === 'confirmation') referee.agrees(waiting.question, held);
    const declines =
      last.expects?.kind === 'confirmation' && conversation.state.run.waiting.question.includes('CONFIRM@');
    if (text === 'cancel' || (text === 'no' && !declines)) referee.allowsUndo();
    return conversation.send(text);
  };
  const decide = (last) => {
    const granted = !erratic || chance(0.7);
    const approval = last.log.events.findLast(({ stage }) => stage === 'APPROVAL_REQUESTED');
    const id = approval?.payload.approvalId ?? conversation.state.run.approvals.at(-1).id;
    transcript.push(`> (approval: ${granted})`);
    if (!granted) referee.allowsUndo();
    return conversation.send('', { event: { kind: 'approval', approval: id, granted, by: 'operator' } });
  };
  const settle = () => {
    const name = unknown;
    unknown = undefined;
    transcript.push('> (settled)');
    return conversation.settle(name, { kind: 'succeeded', result: { n: 1 } });
  };
  const edit = () => `change ${oneOf(slots) ?? 'it'} to ${1 + below(9)}`;
  const helpful = ({ expects }) => {
    const [slot] = expects?.slots ?? [];
    if (slot) return slot.secret ? '123456' : `${slot.name} ${1 + below(9)}`;
    return expects?.kind === 'retry' ? 'try again' : expects?.kind === 'change' ? edit() : 'yes';
  };
  const wayward = () =>
    oneOf([edit(), edit(), edit(), 'no', 'no', 'yes', 'skip', 'hmm', 'resend', 'try again', '4']);

  transcript.push('> begin');
  let reply: any = await conversation.send('begin');
  for (let turn = 0; ; turn++) {
    const text = reply.payload.value;
    transcript.push(`< ${text}`);
    if (broken) throw broken;
    assert(reply.success, `the turn failed: ${reply.message}`);
    assert(reply.intent === 'UNKNOWN' || graph.find(reply), `the checker did not come to ${reply.state}`);
    referee.hears(text);
    if (!reply.expects && !reply.waitingFor) {
      if (reply.log.events.some(({ stage }) => stage === 'FLOW_CANCELLED') && !unknown)
        referee.hearsCancel(text);
      return;
    }
    erratic = turn < erraticTurns;
    assert(turn < erraticTurns + TURNS_TO_END, 'the run can be neither finished nor left');
    // A refusal over values that a write has frozen can only be left.
    const givesUp = !erratic && (leaves || turn > erraticTurns + TURNS_TO_END - 5);
    if (erratic && chance(0.35)) reply = await say(wayward(), reply);
    else if (unknown) reply = await settle();
    else if (givesUp && !conversation.state.run.undoing) {
      assert(leaves, 'a helpful user cannot finish the run');
      reply = await say('cancel', reply);
    } else if (reply.waitingFor === 'approval') reply = await decide(reply);
    else reply = await say(helpful(reply), reply);
  }
}

it(`keeps the invariants of a run in ${FLOWS} generated flows`, { timeout: 3_600_000 }, async () => {
  const failures: string[] = [];
  for (let seed = FIRST_SEED; seed < FIRST_SEED + FLOWS; seed++) {
    const dice = diceOf(seed);
    const flow = randomFlow(dice);
    const yaml = stringify(flow.pack, { aliasDuplicateObjects: false });
    let transcript: string[] = [];
    try {
      writeFileSync(join(folder, 'flow.yaml'), yaml);
      const config = await configOf(folder);
      const { graph } = await explore(config);
      assert.deepEqual([...graph.mishaps.values()], []);
      for (let count = 0; count < CONVERSATIONS_PER_FLOW; count++)
        await hold(config, graph, flow, dice, (transcript = []));
    } catch (error) {
      failures.push([`Seed ${seed}: ${error.message}`, yaml, ...transcript].join('\n'));
    }
  }
  if (process.env.FUZZ_DUMP) writeFileSync(process.env.FUZZ_DUMP, JSON.stringify(failures));
  const [shortest] = failures.toSorted((a, b) => a.length - b.length);
  expect(failures.length, shortest).toBe(0);
});
