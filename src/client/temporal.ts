import { Client, Connection } from '@temporalio/client';
import type { DataConverter, PayloadCodec } from '@temporalio/common';
import { loadClientConnectConfig, type ClientConnectConfig } from '@temporalio/envconfig';
import { USER_TURN, WAKE, WORKFLOW_TASK_TIMEOUT, WORKFLOW_TYPE } from '../workflows/messages.ts';
import { encryptionFromEnv } from './encryption.ts';
import { withoutCardNumbers } from '../data/card-numbers.ts';

/** A signal that has not arrived by then never will. */
export const SIGNAL_MS = 5000;
const PING_MS = 2000;

export interface TemporalSettings {
  connection: ClientConnectConfig['connectionOptions'];
  namespace: string;
  taskQueue: string;
  dataConverter?: DataConverter;
}

/** From Temporal's standard variables, such as TEMPORAL_ADDRESS, TEMPORAL_NAMESPACE and TEMPORAL_API_KEY. */
export function temporalSettings(env: NodeJS.ProcessEnv): TemporalSettings {
  const { connectionOptions, namespace } = loadClientConnectConfig({
    overrideEnvVars: env as Record<string, string>,
    // A profile saved for the `temporal` CLI must not redirect a server that did not ask for it.
    disableFile: !env.TEMPORAL_PROFILE && !env.TEMPORAL_CONFIG_FILE,
  });
  return {
    connection: connectionOptions,
    namespace: namespace ?? 'default',
    taskQueue: env.TURNKEEP_TASK_QUEUE || 'turnkeep',
    dataConverter: encryptionFromEnv(env),
  };
}

/** A client that connects on first use, so Temporal may be down. Its payloads are encrypted if a key is set. */
export class TemporalLink {
  readonly codec: PayloadCodec | undefined;
  private readonly connection: Connection;
  private readonly client: Client;
  private readonly calls = new Set<Promise<unknown>>();

  constructor(protected readonly settings: TemporalSettings) {
    const { namespace, dataConverter } = settings;
    const { address, tls, apiKey, metadata } = settings.connection;
    this.connection = Connection.lazy({
      address,
      tls,
      apiKey,
      metadata,
      channelArgs: { 'grpc.max_reconnect_backoff_ms': 2000 },
    });
    this.client = new Client({ connection: this.connection, namespace, dataConverter });
    this.codec = dataConverter?.payloadCodecs?.[0];
  }

  async call<T>(deadlineMs: number, send: (client: Client) => Promise<T>): Promise<T> {
    const call = this.connection.withDeadline(Date.now() + deadlineMs, () => send(this.client));
    this.calls.add(call);
    return await call.finally(() => this.calls.delete(call));
  }

  /** Waits for calls in flight: the SDK throws an uncatchable error if it retries one on a closed connection. */
  async close(): Promise<void> {
    while (this.calls.size > 0) await Promise.allSettled(this.calls);
    await this.connection.close();
  }
}

/** Tells conversation workflows that a message waits. */
export class Signaller extends TemporalLink {
  /** For a message that is in the inbox. The text is there for operators to read; `inputParams` never is. */
  signal(conversationId: string, messageId: string, message: string): Promise<void> {
    return this.send(conversationId, USER_TURN, [
      { conversationId, messageId, message: withoutCardNumbers(message), accepted: true },
    ]);
  }

  /** For an event that is in the inbox. */
  wake(conversationId: string): Promise<void> {
    return this.send(conversationId, WAKE, []);
  }

  private async send(conversationId: string, signal: string, signalArgs: unknown[]): Promise<void> {
    await this.call(SIGNAL_MS, ({ workflow }) =>
      workflow.signalWithStart(WORKFLOW_TYPE, {
        workflowId: conversationId,
        taskQueue: this.settings.taskQueue,
        workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT,
        signal,
        signalArgs,
      }),
    );
  }

  /** Throws unless the server answers and has the namespace. */
  async ping(): Promise<void> {
    await this.call(PING_MS, ({ workflowService }) =>
      workflowService.describeNamespace({ namespace: this.settings.namespace }),
    );
  }
}
