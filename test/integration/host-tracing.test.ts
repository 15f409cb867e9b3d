import { trace } from '@opentelemetry/api';
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-node';
import { pino } from 'pino';
import { expect, it, onTestFinished } from 'vitest';
import { exportTraces } from '../../src/telemetry/export-traces.ts';
import { serve } from '../support/http-server.ts';
import { CREDIT } from '../support/loan.ts';
import { startStack } from '../support/stack.ts';
import { until } from '../support/until.ts';

it("traces nothing unasked, and then as far as the tool with a host's own provider", async () => {
  const endpoint = { OTEL_EXPORTER_OTLP_ENDPOINT: 'http://127.0.0.1:1' };
  const refusals = [
    { OTEL_SDK_DISABLED: 'TRUE' },
    { OTEL_TRACES_EXPORTER: 'none' },
    { OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' },
  ];
  for (const env of [{}, ...refusals.map((refusal) => ({ ...endpoint, ...refusal }))]) {
    await exportTraces(env, 'test', pino({ level: 'silent' }));
    expect(trace.getTracer('test').startSpan('trial').isRecording()).toBe(false);
  }
  const bank = await serve(() => ({ body: { creditRating: 1 } }));
  const stack = await startStack({ env: { LOAN_API_URL: bank.url } });
  onTestFinished(() => stack.stop());
  const chat = stack.conversation();
  await chat.reachConfirmation();
  expect(await stack.database.query('select distinct traceparent from ce_inbox')).toEqual([
    { traceparent: null },
  ]);

  const exporter = new InMemorySpanExporter();
  new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
  await chat.post({ message: 'yes' }, { baggage: 'customer=1234' });
  const spanOf = (prefix: string) =>
    until(() =>
      exporter
        .getFinishedSpans()
        .find(({ name, attributes }) => name.startsWith(prefix) && attributes['turnkeep.turn'] === 3),
    );
  expect((await spanOf('turn')).parentSpanContext.spanId).toBe((await spanOf('POST')).spanContext().spanId);
  const { traceId, spanId } = (await spanOf(`tool ${CREDIT}`)).spanContext();
  expect(traceId).toBe((await spanOf('POST')).spanContext().traceId);
  expect(bank.seen[0].headers.traceparent).toBe(`00-${traceId}-${spanId}-01`);
  expect(bank.seen[0].headers).not.toHaveProperty('baggage');
});
