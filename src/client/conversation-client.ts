import { randomUUID } from 'node:crypto';
import type { Logger } from 'pino';
import { readAudit, readTimings } from '../store/audit.ts';
import type { Database } from '../store/database.ts';
import { Doorbell } from '../store/doorbell.ts';
import { findEntry, type InboxEntry } from '../store/inbox.ts';
import { driverError, isOutage, throughOutage } from '../store/outages.ts';
import { readReadiness } from '../store/workers.ts';
import { admit } from './admit.ts';
import { answerFrom, type Answer } from './answers.ts';
import {
  messageRequest,
  parse,
  requireWithinSize,
  type AddressedRequest,
  type MessageRequest,
} from './message-request.ts';
import { Signaller, type TemporalSettings } from './temporal.ts';
import { auditEntryFrom, traceFrom, type AuditEntry, type Trace } from './trace.ts';

const DEFAULT_WAIT_MS = 30_000;
const POLL_MS = 1000;
/** Long enough to replace a connection that was lost, and short enough to report an outage promptly. */
const ACCEPT_PATIENCE_MS = 1000;

export type Readiness = Record<'database' | 'temporal' | 'worker' | 'config', boolean>;

/** Sends messages and reads replies. It holds no conversation state, so any number may run side by side. */
export class ConversationClient {
  private readonly signaller: Signaller;
  private readonly doorbell: Doorbell;
  private readonly closing = new AbortController();

  constructor(
    private readonly database: Database,
    temporal: TemporalSettings,
    private readonly log: Logger,
  ) {
    this.signaller = new Signaller(temporal);
    this.doorbell = new Doorbell(database);
  }

  /**
   * Accepts the message, or throws a `Refusal`, and waits up to `waitMs` (default 30 s) for its reply. A pending
   * answer is still a promise: the message will get its turn.
   */
  async send(message: MessageRequest, waitMs = DEFAULT_WAIT_MS): Promise<Answer> {
    const deadline = Date.now() + waitMs;
    const request = addressed(message);
    const { conversationId, messageId } = request;
    let committed = 0;
    let onRing = (): void => {};
    const unwatch = await this.doorbell.watch(conversationId, (turn) => {
      committed = Math.max(committed, turn);
      onRing();
    });
    try {
      let entry = await throughOutage(AbortSignal.timeout(ACCEPT_PATIENCE_MS), () =>
        admit(this.database, request, 'client'),
      );
      if (!entry.reply) this.signal(request);
      while (!entry.reply && Date.now() < deadline && !this.closing.signal.aborted) {
        const { turn } = entry;
        await new Promise<void>((resolve) => {
          const poll = setTimeout(resolve, Math.min(POLL_MS, deadline - Date.now()));
          onRing = () => {
            if (committed < turn) return;
            committed = 0;
            clearTimeout(poll);
            resolve();
          };
          onRing();
        });
        entry = (await this.findUnlessDown(request)) ?? entry;
      }
      return answerFrom(conversationId, messageId, entry);
    } finally {
      unwatch();
    }
  }

  /** The answer so far, or undefined for a message that was never accepted. */
  async find(conversationId: string, messageId: string): Promise<Answer | undefined> {
    const entry = await findEntry(this.database, conversationId, messageId);
    return entry && answerFrom(conversationId, messageId, entry);
  }

  async audit(conversationId: string): Promise<AuditEntry[]> {
    return (await readAudit(this.database, conversationId)).map(auditEntryFrom);
  }

  async trace(conversationId: string): Promise<Trace> {
    const rows = await readAudit(this.database, conversationId);
    return traceFrom(conversationId, rows, await readTimings(this.database, conversationId));
  }

  async readiness(): Promise<Readiness> {
    const [stored, pinged] = await Promise.allSettled([readReadiness(this.database), this.signaller.ping()]);
    const database = stored.status === 'fulfilled';
    return {
      database,
      temporal: pinged.status === 'fulfilled',
      worker: database && stored.value.worker,
      config: database && stored.value.config,
    };
  }

  /** Callers that still wait get a pending answer. The database stays open. */
  async close(): Promise<void> {
    this.closing.abort();
    await this.signaller.close();
  }

  private signal({ conversationId, messageId, message }: AddressedRequest): void {
    this.signaller.signal(conversationId, messageId, message ?? '').catch((error: Error) => {
      this.log.warn({ conversationId, cause: error.message }, 'No signal was sent; a worker will send it');
    });
  }

  /** The message is accepted by now, so a failure to read must not look like a refusal. */
  private async findUnlessDown(request: AddressedRequest): Promise<InboxEntry | undefined> {
    try {
      return await findEntry(this.database, request.conversationId, request.messageId);
    } catch (error) {
      if (!isOutage(error))
        this.log.error({ cause: driverError(error).message }, 'A reply could not be read');
      return undefined;
    }
  }
}

function addressed(message: MessageRequest): AddressedRequest {
  const request = parse(messageRequest, message);
  if (request.inputParams) requireWithinSize(JSON.stringify(request.inputParams));
  return {
    ...request,
    conversationId: request.conversationId ?? randomUUID(),
    messageId: request.messageId ?? randomUUID(),
  } as AddressedRequest;
}
