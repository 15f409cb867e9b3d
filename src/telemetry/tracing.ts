/** Only OpenTelemetry's API is used here. It does nothing until the process registers a provider. */
import {
  context,
  propagation,
  ROOT_CONTEXT,
  SpanStatusCode,
  trace,
  type Context,
  type Span,
  type Tracer,
} from '@opentelemetry/api';

/** Asked for each time, since a host may register its provider late, through its own copy of the API. */
export function tracer(): Tracer {
  return trace.getTracer('turnkeep');
}

/** The W3C trace context of the work in hand, if it is traced. Baggage is never passed on. */
export function currentTraceparent(): string | null {
  const carrier: { traceparent?: string } = {};
  propagation.inject(context.active(), carrier);
  return carrier.traceparent ?? null;
}

/** Where a span that continues this trace belongs. Anything but a valid `traceparent` begins a new trace. */
export function continuing(traceparent: unknown): Context {
  return typeof traceparent === 'string' ? propagation.extract(ROOT_CONTEXT, { traceparent }) : ROOT_CONTEXT;
}

/** A code is all that a span says of a failure: an error's message may quote the user. */
export function endSpan(span: Span, errorCode?: string): void {
  if (errorCode) span.setAttribute('error.type', errorCode).setStatus({ code: SpanStatusCode.ERROR });
  span.end();
}
