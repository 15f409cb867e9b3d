import { Runtime } from '@temporalio/worker';
import Fastify from 'fastify';
import fc from 'fast-check';
import { pino } from 'pino';
import { expect, it } from 'vitest';
import { createLog } from '../../src/cli/process/log.ts';
import { installTemporalRuntime } from '../../src/cli/process/temporal-runtime.ts';
import { discreetLogger } from '../../src/gateway/http/observe-requests.ts';
import { faultOf } from '../../src/telemetry/faults.ts';
import { bounded } from '../../src/telemetry/metrics.ts';
import { monitorFromEnv } from '../../src/telemetry/monitor.ts';

function recording() {
  const lines: any[] = [];
  return { lines, log: pino({ level: 'trace' }, { write: (line) => lines.push(JSON.parse(line)) }) };
}

it("tells an error's type, code and place, and nothing of its message", () => {
  const pieces = fc.constantFrom('SECRET', '\n', '    at ', 'SECRET.ts:1:2', ': ', 'Error', ')');
  fc.assert(
    fc.property(fc.array(pieces), (parts) => {
      const cause = Object.assign(new Error(parts.join('')), { code: 'card 4111' });
      const fault = faultOf(Object.assign(new TypeError(`${parts.join('')}!`, { cause }), { code: '23505' }));
      expect(fault).toMatchObject({ type: 'TypeError', code: '23505', cause: { code: 'OTHER' } });
      expect(fault.at![0]).toContain('discretion.test.ts');
      expect(JSON.stringify(fault)).not.toContain('SECRET');
    }),
    { seed: 1, numRuns: 300 },
  );
});

it("keeps URLs and errors' messages out of Fastify's own lines", async () => {
  const { lines, log } = recording();
  const app = Fastify({ loggerInstance: discreetLogger(log) });
  app.get('/throws', () => Promise.reject(new Error('SECRET')));
  app.get('/twice', (_, reply) => void reply.send('one').send('two'));
  for (const path of ['/throws', '/twice']) await app.inject(`${path}?token=SECRET`);
  expect(lines.map(({ fault }) => fault.code ?? fault.type)).toEqual(['Error', 'FST_ERR_REP_ALREADY_SENT']);
  expect(JSON.stringify(lines)).not.toContain('SECRET');
});

it("keeps payloads and errors' messages out of Temporal's lines", async () => {
  const { lines, log } = recording();
  installTemporalRuntime(log);
  installTemporalRuntime(log);
  const runtime = Runtime.instance();
  runtime.logger.error('Error while processing ActivityTask.start: SECRET', {
    workflowId: 'c1',
    error: new Error('SECRET'),
    task: 'SECRET',
  });
  runtime.logger.warn('gRPC call retried', { error: 'Status { code: Unavailable, message: "SECRET" }' });
  await expect.poll(() => lines.length, { timeout: 10_000 }).toBe(2);
  expect(lines).toMatchObject([
    { msg: 'Error while processing ActivityTask.start', conversationId: 'c1' },
    { grpcStatus: 'Unavailable' },
  ]);
  expect(JSON.stringify(lines)).not.toContain('SECRET');
});

it("limits the values of labels that packs' names become", () => {
  const labels = new Set(Array.from({ length: 2000 }, (_, number) => bounded(`tool ${number}`)));
  expect(labels.size).toBe(501);
  expect(bounded('tool 0')).toBe('tool 0');
});

it('has no monitor until a port is set, keeps it on loopback, and names a bad setting', () => {
  expect(monitorFromEnv({})).toBeUndefined();
  expect(monitorFromEnv({ TURNKEEP_METRICS_PORT: ' 9464 ' })).toEqual({ host: '127.0.0.1', port: 9464 });
  expect(() => monitorFromEnv({ TURNKEEP_METRICS_PORT: 'on' })).toThrow('TURNKEEP_METRICS_PORT');
  expect(() => createLog({ TURNKEEP_LOG_LEVEL: 'loud' })).toThrow('TURNKEEP_LOG_LEVEL');
});
