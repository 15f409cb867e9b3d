import { setTimeout as sleep } from 'node:timers/promises';
import type { FastifyPluginCallbackZod } from 'fastify-type-provider-zod';
import { Gauge, Registry } from 'prom-client';
import { readBacklog } from '../../store/turns/backlog.ts';
import type { Database } from '../../store/connection/database.ts';
import { countWorkers } from '../../store/operations/workers.ts';
import { METRICS_TYPE, processMetrics } from '../../telemetry/metrics.ts';

/** Well within Prometheus's default of 10 s, so that a silent database does not hide the other metrics. */
const DATABASE_MS = 3000;

export const metricsRoute: FastifyPluginCallbackZod<{ database: Database }> = (app, { database }, done) => {
  app.get(
    '/metrics',
    { config: { access: 'admin' }, schema: { summary: "Metrics, in Prometheus's text format" } },
    async (_, reply) => reply.type(METRICS_TYPE).send(await gatewayMetrics(database)),
  );
  done();
};

/** Gateways report what waits, since workers may be the very thing that is missing. */
export async function gatewayMetrics(database: Database): Promise<string> {
  const stored = await Promise.race([
    Promise.all([readBacklog(database), countWorkers(database)]).catch(() => undefined),
    sleep(DATABASE_MS, undefined, { ref: false }),
  ]);
  const registry = new Registry();
  const gauge = (name: string, help: string, labelNames: string[] = []): Gauge =>
    new Gauge({ name: `turnkeep_${name}`, help, labelNames, registers: [registry] });
  gauge('database_up', 'Whether the database answered this scrape.').set(stored ? 1 : 0);
  if (stored) {
    const [backlog, workers] = stored;
    gauge('workers', 'Workers that are taking turns.').set(workers.able);
    gauge('workers_lacking', 'Workers that lack what the active version needs.').set(workers.lacking);
    const waiting = gauge('waiting', 'What waits for a worker, the webhook or a person.', ['kind']);
    const oldest = gauge('oldest_waiting_seconds', 'How long the oldest of those has waited.', ['kind']);
    for (const { kind, count, oldestSeconds } of backlog) {
      waiting.set({ kind }, count);
      oldest.set({ kind }, oldestSeconds ?? 0);
    }
  }
  return `${await registry.metrics()}\n${await processMetrics()}`;
}
