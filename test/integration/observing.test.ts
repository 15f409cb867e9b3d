import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { conversationAt, http } from '../support/conversation.ts';
import { deploy } from '../support/deployment.ts';
import { freePort } from '../support/free-port.ts';
import { CREDIT, DEBT, FRAUD, obedientModel, PLANNER_VARIANT, SUBMIT } from '../support/loan.ts';
import { startCollector } from '../support/otlp-collector.ts';
import { hasDatabaseServer, sharedDatabase } from '../support/postgres.ts';
import { startScriptedModel } from '../support/scripted-model.ts';

const TRACE = '4bf92f3577b34da6a3ce929d0e0e4736';
const CALLER_SPAN = '00f067aa0ba902b7';
const PRIVATE = /borrow|customers\/|173317\b|SECRET/;

/** One conversation through real processes, with a failure of the model and one of a tool, and then a stop. */
describe.skipIf(!hasDatabaseServer)('what a deployment tells its operator', () => {
  let database, deployment, model, collector, chat;
  let workerMetrics: string, gatewayMetrics: string, output: string, lines: any[], probes: number[];

  beforeAll(async () => {
    collector = await startCollector();
    model = await startScriptedModel(({ purpose, prompt }, count) =>
      count === 2
        ? { http: { status: 500, body: { error: { message: `Cannot read: ${prompt}` } } } }
        : obedientModel(purpose, prompt),
    );
    database = await sharedDatabase();
    const [workerPort, gatewayPort] = [await freePort(), await freePort()];
    deployment = await deploy(database.url, undefined, {
      packs: PLANNER_VARIANT,
      shared: { ...model.env, OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, TURNKEEP_LOG_LEVEL: 'trace' },
      gatewayOnly: { TURNKEEP_METRICS_PORT: `${gatewayPort}`, TURNKEEP_DRAIN_DELAY_SECONDS: '0' },
    });
    const worker = await deployment.startWorker({ TURNKEEP_METRICS_PORT: `${workerPort}` });
    const { url, bank, gateway } = deployment;

    chat = conversationAt(url);
    await chat.say('I need a loan, to borrow money');
    await chat.say('customer id 1234, 173317, 24 months');
    bank.fail('fraud', 503, 1);
    await chat.post({ message: 'yes' }, { traceparent: `00-${TRACE}-${CALLER_SPAN}-01` });
    await chat.post({ message: 'Hi' }, { traceparent: 'SECRET' });
    await http(`${url}/api/v1/SECRET?token=SECRET`);
    await http(`${url}/api/v1/conversation/history/${chat.id}?after=SECRET`);
    await http(`${url}/api/v1/conversation/history/%E0SECRET`);
    await http(`${url}/api/v1/conversation/message`, '{"message": SECRET}');

    const get = (port: number, path: string) => fetch(`http://127.0.0.1:${port}${path}`);
    workerMetrics = await (await get(workerPort, '/metrics')).text();
    gatewayMetrics = await (await get(gatewayPort, '/metrics')).text();
    probes = [];
    for (const port of [workerPort, gatewayPort])
      for (const path of ['/healthz', '/readyz', '/other']) probes.push((await get(port, path)).status);
    output = (await Promise.all([gateway.stop(), worker.stop()])).map((ended) => ended.output).join('');
    lines = output
      .split('\n')
      .filter((line) => line && !/^The \w+ is ready/.test(line))
      .map((line) => JSON.parse(line));
  });
  afterAll(async () => {
    await deployment?.stop();
    await Promise.all([database?.remove(), model?.close(), collector?.close()]);
  });

  it('logs each turn from the worker and from the gateway, and each failed call once', () => {
    const about = (msg: string) =>
      lines.filter((line) => line.msg === msg && line.conversationId === chat.id);
    expect(about('Turn finished').map(({ turn }) => turn)).toEqual([1, 2, 3, 4]);
    expect(about('Turn finished')[2]).toMatchObject({ level: 'info', trigger: 'message', traceId: TRACE });
    expect(about('Request answered').map(({ turn }) => turn)).toEqual([1, 2, 3, 4]);
    expect(lines.filter(({ level, conversationId }) => level !== 'info' && conversationId)).toMatchObject([
      { msg: 'Call failed', conversationId: chat.id, turn: 2, kind: 'model', errorCode: 'LLM_CALL_FAILED' },
      { msg: 'Call failed', conversationId: chat.id, turn: 3, effect: FRAUD, status: 503, traceId: TRACE },
    ]);
  });

  it("continues the caller's trace through the gateway and the worker", () => {
    const spans = collector.spans().filter(({ traceId }) => traceId === TRACE);
    const request = spans.find(({ parent }) => parent === CALLER_SPAN);
    expect(request).toMatchObject({
      service: 'turnkeep-gateway',
      name: 'POST /api/v1/conversation/message',
      attributes: { 'turnkeep.conversation_id': chat.id, 'turnkeep.turn': 3 },
    });
    const below = spans.filter(({ parent }) => parent === request.id);
    expect(below).toHaveLength(spans.length - 1);
    expect(new Set(below.map(({ service }) => service))).toEqual(new Set(['turnkeep-worker']));
    expect(below.filter(({ name }) => !name.startsWith('model')).map(({ name }) => name)).toEqual([
      ...[CREDIT, FRAUD, FRAUD, DEBT, SUBMIT].map((tool) => `tool ${tool}`),
      'turn',
    ]);
    expect(below.find(({ name }) => name === 'model plan').attributes).toMatchObject({
      'gen_ai.usage.input_tokens': 11,
      'gen_ai.request.model': 'scripted',
    });
    expect(below.filter(({ attributes }) => attributes['error.type'])).toHaveLength(1);
  });

  it('counts turns, calls and tokens on the worker, and requests and what waits on the gateway', () => {
    const answered = (purpose: string) => model.requests.filter((call) => call.purpose === purpose).length;
    expect(workerMetrics.split('\n')).toEqual(
      expect.arrayContaining([
        'turnkeep_turns_total{trigger="message",outcome="succeeded"} 4',
        'turnkeep_turn_seconds_count{trigger="message"} 4',
        `turnkeep_tool_calls_total{tool="${FRAUD}",outcome="failed"} 1`,
        `turnkeep_tool_calls_total{tool="${FRAUD}",outcome="succeeded"} 1`,
        'turnkeep_model_calls_total{purpose="respond",outcome="failed"} 1',
        `turnkeep_model_tokens_total{purpose="plan",direction="output"} ${7 * answered('plan')}`,
      ]),
    );
    expect(gatewayMetrics.split('\n')).toEqual(
      expect.arrayContaining([
        'turnkeep_http_requests_total{method="POST",route="/api/v1/conversation/message",status="200"} 4',
        'turnkeep_http_requests_total{method="GET",route="unknown",status="404"} 1',
        'turnkeep_waiting{kind="message"} 0',
        'turnkeep_workers 1',
      ]),
    );
    expect(probes).toEqual([200, 200, 404, 200, 200, 404]);
  });

  it("tells none of the user's words or values, and no URL", () => {
    expect(JSON.stringify([model.requests, deployment.bank.calls])).toMatch(PRIVATE);
    for (const told of [output, collector.text(), workerMetrics, gatewayMetrics].map((text) =>
      text.replace(/ [\d.e+-]+$/gm, ''),
    )) {
      expect(told).not.toMatch(PRIVATE);
    }
  });
});
