import { diag, DiagLogLevel } from '@opentelemetry/api';
import type { Logger } from 'pino';

/**
 * Sends spans over OTLP if OpenTelemetry's variables ask for that, and resolves to the function that sends the last
 * of them. The SDK reads the rest of its settings from `process.env`. A provider that was registered earlier stays.
 */
export async function exportTraces(
  env: NodeJS.ProcessEnv,
  service: string,
  log: Logger,
): Promise<() => Promise<void>> {
  if (!asksForTraces(env, log)) return () => Promise.resolve();
  const [{ BatchSpanProcessor, NodeTracerProvider }, { OTLPTraceExporter }, resources] = await Promise.all([
    import('@opentelemetry/sdk-trace-node'),
    import('@opentelemetry/exporter-trace-otlp-proto'),
    import('@opentelemetry/resources'),
  ]);
  const provider = new NodeTracerProvider({
    resource: resources
      .defaultResource()
      .merge(resources.resourceFromAttributes({ 'service.name': service }))
      .merge(resources.detectResources({ detectors: [resources.envDetector] })),
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
  });
  provider.register();
  const error = (): void => log.warn('Spans could not be sent to the OTLP endpoint');
  diag.setLogger({ error, warn() {}, info() {}, debug() {}, verbose() {} }, DiagLogLevel.ERROR);
  return () => provider.shutdown().catch(error);
}

function asksForTraces(env: NodeJS.ProcessEnv, log: Logger): boolean {
  const setting = (name: string): string | undefined => env[name]?.trim().toLowerCase() || undefined;
  const endpoint = setting('OTEL_EXPORTER_OTLP_TRACES_ENDPOINT') ?? setting('OTEL_EXPORTER_OTLP_ENDPOINT');
  const exporter = setting('OTEL_TRACES_EXPORTER') ?? (endpoint ? 'otlp' : 'none');
  if (setting('OTEL_SDK_DISABLED') === 'true' || exporter === 'none') return false;
  const protocol =
    setting('OTEL_EXPORTER_OTLP_TRACES_PROTOCOL') ??
    setting('OTEL_EXPORTER_OTLP_PROTOCOL') ??
    'http/protobuf';
  if (exporter === 'otlp' && protocol === 'http/protobuf') return true;
  // These variables are often set for a whole cluster, which is no reason to serve no one.
  log.warn({ exporter, protocol }, 'Turnkeep sends no traces: its only exporter is otlp, over http/protobuf');
  return false;
}
