/** This process's counts. They have a registry of their own, so that a host's metrics are left alone. */
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';

export const METRICS_TYPE = Registry.PROMETHEUS_CONTENT_TYPE;

const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60];
const MOST_NAMES = 500;

const registry = new Registry();

function counter<Label extends string>(name: string, help: string, labelNames: Label[]): Counter<Label> {
  return new Counter({ name: `turnkeep_${name}_total`, help, labelNames, registers: [registry] });
}

function seconds<Label extends string>(name: string, help: string, labelNames: Label[]): Histogram<Label> {
  const registers = [registry];
  return new Histogram({ name: `turnkeep_${name}_seconds`, help, labelNames, buckets: SECONDS, registers });
}

export const metrics = {
  turns: counter('turns', 'Committed turns.', ['trigger', 'outcome']),
  turnSeconds: seconds('turn', "From a message's acceptance to its turn's commit.", ['trigger']),
  toolCalls: counter('tool_calls', 'Attempts at a tool or task.', ['tool', 'outcome']),
  toolSeconds: seconds('tool_call', 'The time of one attempt at a tool or task.', ['tool']),
  callsQueued: new Gauge({
    name: 'turnkeep_calls_queued',
    help: 'Calls that wait in this worker because their limit is reached.',
    labelNames: ['name'],
    registers: [registry],
  }),
  modelCalls: counter('model_calls', 'Attempts at a model call.', ['purpose', 'outcome']),
  modelSeconds: seconds('model_call', 'The time of one attempt at a model call.', ['purpose']),
  modelTokens: counter('model_tokens', 'Tokens, as the model reports them.', ['purpose', 'direction']),
  requests: counter('http_requests', 'Requests that a gateway answered.', ['method', 'route', 'status']),
  requestSeconds: seconds('http_request', 'The time to answer a request.', ['method', 'route']),
};

const names = new Set<string>();

/** For a label whose values packs choose. Each is a series for ever, so their number has a limit. */
export function bounded(name: string): string {
  if (names.size < MOST_NAMES) names.add(name);
  return names.has(name) ? name : 'other';
}

let watchesProcess = false;

/** In Prometheus's text format. Node's own metrics cost a little all the time, so they begin at the first scrape. */
export function processMetrics(): Promise<string> {
  if (!watchesProcess) collectDefaultMetrics({ register: registry });
  watchesProcess = true;
  return registry.metrics();
}
