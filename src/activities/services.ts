import type { Logger } from 'pino';
import type { Webhook } from '../channels/deliveries.ts';
import type { ConfigCache } from '../config-repo/versions/config-cache.ts';
import type { ModelClient } from '../connectors/model/openai-client.ts';
import type { Database } from '../store/connection/database.ts';
import type { Toolbox } from '../connectors/tools/toolbox.ts';
import type { CallQueues } from './call-queues.ts';
import type { Fitness } from './fitness.ts';

/** What a worker gives its activities. */
export interface Services {
  database: Database;
  configs: ConfigCache;
  toolbox: Toolbox;
  fitness: Fitness;
  queues: CallQueues;
  model: ModelClient | undefined;
  /** Where the gateway is reached from outside, for callbacks. */
  publicUrl?: string;
  /** Where every reply is delivered. */
  webhook?: Webhook;
  /** Called after each commit, where there is a webhook. */
  replied?(conversationId: string): void;
  /** Whether the namespace has our search attributes. */
  searchable(): boolean;
  log: Logger;
  /** Tells the worker that an attempt may take this long, so that it does not stop sooner. */
  allow(ms: number): void;
  /** Aborts when the worker has stopped waiting for its activities. */
  stopped: AbortSignal;
}
