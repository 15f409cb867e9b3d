import type { Logger } from 'pino';
import type { Database } from '../store/database.ts';

export interface Webhook {
  url: string;
  secret: string;
}

export interface Deliveries {
  replied(conversationId: string): void;
  stop(): Promise<void>;
}

export function webhookFromEnv(_env: NodeJS.ProcessEnv): Webhook | undefined {
  return undefined;
}

export function startDeliveries(_database: Database, _webhook: Webhook, _log: Logger): Deliveries {
  return { replied() {}, stop: () => Promise.resolve() };
}
