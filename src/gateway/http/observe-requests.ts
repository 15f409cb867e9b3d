/** A request is known by its route's pattern alone: its URL may hold a stream token or a callback's signature. */
import { context, SpanKind, trace } from '@opentelemetry/api';
import type { FastifyBaseLogger, FastifyInstance, FastifyRequest } from 'fastify';
import type { Logger } from 'pino';
import { faultOf } from '../../telemetry/faults.ts';
import { metrics } from '../../telemetry/metrics.ts';
import { continuing, endSpan, tracer } from '../../telemetry/tracing.ts';

const PROBES = new Set(['/healthz', '/readyz', '/metrics']);

/** What the answer's body says of the request. */
interface Told {
  conversationId?: string;
  turn?: number;
  errorCode?: string | null;
}

/** Gives each request a span and a count, and a log line unless it is a read that went well. */
export function observeRequests(app: FastifyInstance, log: Logger): void {
  const told = new WeakMap<FastifyRequest, Told>();
  app.addHook('preSerialization', (request, _reply, body, done) => {
    told.set(request, body as Told);
    done(null, body);
  });

  app.addHook('onRequest', (request, reply, done) => {
    const { method } = request;
    const route = request.routeOptions.url ?? 'unknown';
    if (PROBES.has(route)) return done();
    const began = performance.now();
    // A host that traces its HTTP server has a span for this request already.
    const parent = trace.getActiveSpan() ? context.active() : continuing(request.headers.traceparent);
    const span = tracer().startSpan(`${method} ${route}`, { kind: SpanKind.SERVER }, parent);

    // Unlike `onResponse`, this also comes when the caller leaves first. 499 is what proxies call that.
    reply.raw.once('close', () => {
      const status = reply.raw.headersSent ? reply.raw.statusCode : 499;
      const elapsedMs = performance.now() - began;
      const { conversationId, turn, errorCode } = told.get(request) ?? {};
      metrics.requests.inc({ method, route, status });
      metrics.requestSeconds.observe({ method, route }, elapsedMs / 1000);
      const traceId = span.isRecording() ? span.spanContext().traceId : undefined;
      span.setAttributes({
        'http.request.method': method,
        'http.route': route,
        'http.response.status_code': status,
        'turnkeep.conversation_id': conversationId,
        'turnkeep.turn': turn,
      });
      endSpan(span, status >= 500 ? (errorCode ?? `${status}`) : undefined);
      if (status < 400 && method !== 'POST' && method !== 'DELETE') return;
      const durationMs = Math.round(elapsedMs);
      log[status >= 500 ? 'warn' : 'info'](
        {
          method,
          route,
          status,
          conversationId,
          turn,
          errorCode: errorCode ?? undefined,
          durationMs,
          traceId,
        },
        'Request answered',
      );
    });
    context.with(trace.setSpan(parent, span), done);
  });
}

/** For Fastify and its routes. Fastify's own lines carry whole requests, URLs and errors' messages. */
export function discreetLogger(log: Logger): FastifyBaseLogger {
  const writer =
    (level: 'warn' | 'error' | 'fatal') =>
    (first: unknown, second?: string): void => {
      const given = typeof first === 'string' ? {} : first instanceof Error ? { err: first } : first;
      const { err, req, res, ...fields } = given as { err?: Error; req?: unknown; res?: unknown };
      const text = typeof first === 'string' ? first : second;
      const fixed = text && text !== err?.message && !text.includes('/');
      log[level](
        { ...fields, fault: err && faultOf(err) },
        fixed ? text : 'The HTTP server reported a fault',
      );
    };
  const ignore = (): void => {};
  const logger: FastifyBaseLogger = {
    level: 'warn',
    fatal: writer('fatal'),
    error: writer('error'),
    warn: writer('warn'),
    info: ignore,
    debug: ignore,
    trace: ignore,
    silent: ignore,
    child: () => logger,
  };
  return logger;
}
