import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { turnkeep } from '../support/cli.ts';
import { http } from '../support/conversation.ts';
import { startStack } from '../support/stack.ts';

it('applies, compares, exports and rolls back from the command line', { timeout: 180_000 }, async () => {
  const folder = mkdtempSync(join(tmpdir(), 'versions-'));
  const config = async (...args: string[]) =>
    await turnkeep(['config', ...args], { TURNKEEP_DATA_DIR: join(folder, 'data') }).ended;
  await config('apply', 'seeds/loan');
  const edited = join(folder, 'edited.yaml');
  writeFileSync(edited, (await config('export')).output.replace('Please provide', 'Kindly give'));

  expect(await config('apply', edited)).toMatchObject({
    code: 1,
    output: expect.stringMatching(/connection/),
  });
  const dry = await config('apply', edited, '--rows-only', '--dry-run');
  expect(dry.output).toMatch(/^~ ce_.*\n.*Please provide.* -> .*Kindly give.*\n.*Nothing was published/);
  expect((await config('apply', edited, '--rows-only')).output).toBe('Published version 2.\n');
  expect(dry.output).toContain((await config('diff', '1')).output);
  expect((await config('rollback')).output).toBe('Published version 3. It has the rows of version 1.\n');
  expect((await config('versions')).output).toMatch(/^\* 3 .* Rollback to version 1\n {2}2 /);
});

it('answers the next message from a new version, while a flow under way keeps its own', async () => {
  const stack = await startStack();
  const reword = (rows) => {
    for (const row of rows.ce_response) row.exact_text &&= row.exact_text.replace('Please confirm', 'Check');
  };
  const confirmation = async (chat) => (await chat.say('customer id 1234, 35000, 24 months')).payload.value;
  const started = async () => {
    const chat = stack.conversation();
    await chat.say('I need a loan');
    return chat;
  };
  try {
    const underWay = await started();
    await stack.publish(reword);
    expect(await confirmation(await started())).toMatch(/^Check/);
    expect(await confirmation(underWay)).toMatch(/^Please confirm/);

    const admin = `${stack.url}/api/v1/admin/config`;
    expect((await http(`${admin}/rollback`, {})).body).toEqual({ version: 3, changed: true, from: 1 });
    expect(await confirmation(await started())).toMatch(/^Please confirm/);
    expect((await http(`${admin}/versions`)).body.versions.map(({ active }) => active)).toEqual([
      true,
      false,
      false,
    ]);
    expect((await http(`${admin}/export`)).body.rows).toEqual(
      (await http(`${admin}/export?version=1`)).body.rows,
    );
    expect(await http(`${admin}/export?version=9`)).toMatchObject({ status: 404 });
  } finally {
    await stack.stop();
  }
});
