// stored.json was made by release 0.1.0 from the flow beside it: its rows, the state of each open run, and the writes,
// with their keys, that this release went on to make for the messages under `next`.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { compileConfig } from '../../src/config-repo/compile/compile-config.ts';
import { parseRows } from '../../src/config-repo/rows/parse-rows.ts';
import { ROWS_FORMAT, upgradeRows } from '../../src/config-repo/versions/upgrade-rows.ts';
import { InMemoryConversation } from '../../src/engine/drivers/in-memory.ts';
import { upgradeState } from '../../src/engine/run/upgrade-state.ts';

const { rows, runs } = JSON.parse(readFileSync('test/fixtures/format-1/stored.json', 'utf8'));
const config = compileConfig(parseRows(upgradeRows(rows, 1)), 1);

function reopen(name, balance = 1000) {
  const calls = [];
  const perform = (request) => (calls.push(request), { id: 'S1', balance });
  const conversation = new InMemoryConversation({ config, nonce: 'nonce', now: () => 0, perform });
  Object.assign(conversation, { state: upgradeState(runs[name].state), turn: runs[name].turn });
  const approve = () => {
    const [{ id }] = conversation.state.run.approvals;
    return conversation.send('', {
      event: { kind: 'approval', approval: id, granted: true, by: 'operator' },
    });
  };
  const say = async (text) =>
    (await (text === '(approve)' ? approve() : conversation.send(text))).payload.value;
  return { calls, say };
}

describe('a run stored in format 1', () => {
  it.each(Object.keys(runs).filter((name) => runs[name].writes.length > 0))(
    'goes on with the same writes and keys: %s',
    async (name) => {
      const { calls, say } = reopen(name);
      for (const text of runs[name].next) expect(await say(text)).not.toContain('free today');
      const writes = calls.filter(({ writeKey }) => writeKey).map(({ name, writeKey }) => [name, writeKey]);
      expect(writes).toEqual(runs[name].writes);
    },
  );

  it('has the steps before its write sealed', async () => {
    const { calls, say } = reopen('after a first write', 0);
    expect(await say('5')).toBe('Post a receipt?');
    expect(calls).toEqual([]);
  });

  it('keeps a no, and the count of resends', async () => {
    expect(await reopen('after a no').say('too slow')).toBe('No receipt.');
    const { say } = reopen('at a code');
    await say('resend');
    expect(await say('resend')).toContain("I can't send another.");
  });
});

describe('rows stored in format 1', () => {
  it('would be refused as they are', () => {
    expect(() => compileConfig(parseRows(rows), 1)).toThrow(/verify takes the secret code/);
  });

  it('are left alone in the present format, and where they were never valid', () => {
    expect(upgradeRows(rows, ROWS_FORMAT)).toBe(rows);
    const broken = { ...rows, ce_mcp_planner: [{ planner_id: 1, plan: { steps: 'none' } }] };
    expect(upgradeRows(broken, 1)).toEqual(broken);
  });
});
