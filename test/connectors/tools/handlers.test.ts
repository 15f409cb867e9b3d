import { expect, it } from 'vitest';
import { failureOf, toolOf } from '../../support/toolbox.ts';

const handled = (code: string, row = {}) =>
  toolOf({ tool_group: 'NOTIFY', ...row }, { files: { 'extensions.ts': `export default ${code};` } });

it("calls a group's handler, with the tool's code and the write's key", async () => {
  const call = await handled(
    `{ toolGroups: { NOTIFICATION: (args, c) => [args, c.name, c.idempotencyKey] } }`,
  );
  expect(await call({ to: 'me' })).toEqual([{ to: 'me' }, 't', 'key-1']);
  expect(call.safety).toBe('once');
});

it("prefers a tool's own handler, and maps its result", async () => {
  const code = `{ tools: { T: () => ({ by: 'code' }) }, toolGroups: { NOTIFICATION: () => ({ by: 'group' }) } }`;
  expect(await (await handled(code, { result_mapping: '$.by' }))()).toBe('code');
});

it('fails for good, with no effect, where there is no handler', async () => {
  expect(await failureOf((await handled('{}'))())).toMatchObject({
    code: 'NOT_REGISTERED',
    retryable: false,
    impact: 'none',
  });
});

it.each([
  ['throws', `() => { throw new Error('broken'); }`, 'CALL_FAILED'],
  ['never returns', '() => new Promise(() => {})', 'TIMEOUT'],
  ['returns too much', `() => 'x'.repeat(300000)`, 'INVALID_TOOL_RESULT'],
])('cannot know the effect of a handler that %s', async (_name, handler, code) => {
  const call = await handled(`{ tools: { t: ${handler} } }`, { execution_timeout_ms: 100 });
  expect(await failureOf(call())).toMatchObject({ code, impact: 'unknown' });
});

it('stops a handler that asks its signal after a pause, though no timer has had its turn', async () => {
  const pause = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 150)';
  const call = await handled(
    `{ tools: { t(_, c) { ${pause}; c.signal.throwIfAborted(); return 'sent'; } } }`,
    {
      execution_timeout_ms: 100,
    },
  );
  expect(await failureOf(call())).toMatchObject({ code: 'TIMEOUT' });
});

it("passes a handler's progress on", async () => {
  const reports = [];
  await (
    await handled(`{ tools: { t: (_, c) => c.progress('Halfway') } }`)
  )({}, (one) => reports.push(one));
  expect(reports).toEqual([{ message: 'Halfway' }]);
});
