import { randomUUID } from 'node:crypto';
import type { Logger } from 'pino';
import { writeJson } from '../data/json.ts';
import { MASK } from '../data/mask.ts';
import type { Caller } from '../engine/index.ts';
import type { Database } from '../store/connection/database.ts';
import { Doorbell } from '../store/connection/doorbell.ts';
import { findEntry, type InboxEntry } from '../store/turns/inbox.ts';
import { driverError, isOutage } from '../store/connection/outages.ts';
import { readOwner } from '../store/turns/owners.ts';
import { readReadiness } from '../store/operations/workers.ts';
import { faultOf } from '../telemetry/faults.ts';
import { admit } from './admit.ts';
import { answerFrom, type Answer } from './answers.ts';
import { Feeds } from './feeds.ts';
import { giveFeedback, type FeedbackReceipt, type FeedbackRequest } from './feedback.ts';
import {
  messageRequest,
  parse,
  requireWithinSize,
  type AddressedRequest,
  type MessageRequest,
} from './message-request.ts';
import {
  acceptCallback,
  listOutcomes,
  settleOutcome,
  type CallbackAddress,
  type OutcomeQuery,
  type SettleReceipt,
  type SettleRequest,
  type UnknownOutcome,
} from './outcomes.ts';
import { refuseStranger } from './ownership.ts';
import type { Page, PageQuery } from './paging.ts';
import { auditPage, historyPage, tracePage, type HistoryEntry, type TurnQuery } from './records.ts';
import { acceptInLine, inLine } from './row-queue.ts';
import { streamEvents, type StreamEvent, type StreamOptions } from './stream.ts';
import { Signaller, type TemporalSettings } from './temporal.ts';
import type { AuditEntry, Trace } from './trace.ts';

const DEFAULT_WAIT_MS = 30_000;
const POLL_MS = 1000;

export type Readiness = Record<'database' | 'temporal' | 'worker' | 'config', boolean>;

/**
 * Sends messages and reads replies. It holds no conversation state, so any number may run side by side. A method
 * that is given a `user` or an `owner` acts for that end user: it reaches only their conversations, and gives only
 * what they may see.
 */
export class ConversationClient {
  private readonly signaller: Signaller;
  private readonly doorbell: Doorbell;
  private readonly feeds: Feeds;
  private readonly closing = new AbortController();

  constructor(
    private readonly database: Database,
    temporal: TemporalSettings,
    private readonly log: Logger,
  ) {
    this.signaller = new Signaller(temporal);
    this.doorbell = new Doorbell(database);
    this.feeds = new Feeds(database, this.doorbell);
  }

  /**
   * Accepts the message, or throws a `Refusal`, and waits up to `waitMs` (default 30 s) for its reply. A pending
   * answer is still a promise: the message will get its turn.
   */
  async send(
    message: MessageRequest,
    waitMs = DEFAULT_WAIT_MS,
    user?: Caller,
    fromBrowser = false,
  ): Promise<Answer> {
    const arrived = performance.now();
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
      let entry = await acceptInLine(this.database, conversationId, (database) =>
        admit(database, request, 'client', user, Math.floor(performance.now() - arrived), fromBrowser),
      );
      if (!entry.reply) {
        this.signalled(
          conversationId,
          this.signaller.signal(conversationId, messageId, entry.secret ? MASK : (request.message ?? '')),
        );
      }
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
        entry = (await this.findUnlessDown(request, user?.id)) ?? entry;
      }
      return answerFrom(conversationId, messageId, entry, user !== undefined);
    } finally {
      unwatch();
    }
  }

  /** The answer so far, or undefined for a message that was never accepted. */
  async find(conversationId: string, messageId: string, owner?: string): Promise<Answer | undefined> {
    const entry = await findEntry(this.database, conversationId, messageId, owner);
    if (!entry) await refuseStranger(this.database, conversationId, owner);
    return entry && answerFrom(conversationId, messageId, entry, owner !== undefined);
  }

  /** Empty if it has none, and undefined if there is no such conversation. */
  owner(conversationId: string): Promise<string | undefined> {
    return readOwner(this.database, conversationId);
  }

  /** The cursors are audit ids. */
  audit(conversationId: string, query: TurnQuery = {}): Promise<Page<AuditEntry[]>> {
    return auditPage(this.database, conversationId, query);
  }

  /** The cursors are turns. */
  trace(conversationId: string, query: TurnQuery = {}): Promise<Page<Trace>> {
    return tracePage(this.database, conversationId, query);
  }

  /** The cursors are turns. */
  history(conversationId: string, query: PageQuery = {}, owner?: string): Promise<Page<HistoryEntry[]>> {
    return historyPage(this.database, conversationId, query, owner);
  }

  feedback(request: FeedbackRequest, owner?: string): Promise<FeedbackReceipt> {
    return inLine(this.database, request.conversationId, (database) =>
      giveFeedback(database, request, owner),
    );
  }

  /** Accepts the result of a tool that answers later, or throws a `Refusal`. A repeat changes nothing. */
  async callback(address: CallbackAddress, body: unknown): Promise<void> {
    await acceptInLine(this.database, address.conversationId, (database) =>
      acceptCallback(database, address, body),
    );
    this.wake(address.conversationId);
  }

  unknownOutcomes(query: OutcomeQuery = {}): Promise<UnknownOutcome[]> {
    return listOutcomes(this.database, query);
  }

  async settle(request: SettleRequest): Promise<SettleReceipt> {
    const receipt = await inLine(this.database, request.conversationId, (database) =>
      settleOutcome(database, request),
    );
    this.wake(request.conversationId);
    return receipt;
  }

  /** Tells the workflow that its inbox has an event. If that fails, a worker will. */
  wake(conversationId: string): void {
    this.signalled(conversationId, this.signaller.wake(conversationId));
  }

  /**
   * `CONNECTED`, then audit and progress events as they are stored, until the signal aborts or the client closes.
   * The conversation need not exist yet. Rows are read only as fast as the caller takes them.
   */
  stream(conversationId: string, options: StreamOptions = {}): AsyncGenerator<StreamEvent, void> {
    return streamEvents(this.feeds, conversationId, options);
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

  /** Callers that still wait get a pending answer, and streams end. The database stays open. */
  async close(): Promise<void> {
    this.closing.abort();
    this.feeds.close();
    await this.signaller.close();
  }

  private signalled(conversationId: string, sending: Promise<void>): void {
    sending.catch((error: Error) => {
      this.log.warn({ conversationId, fault: faultOf(error) }, 'No signal was sent; a worker will send it');
    });
  }

  /** The message is accepted by now, so a failure to read must not look like a refusal. */
  private async findUnlessDown(request: AddressedRequest, owner?: string): Promise<InboxEntry | undefined> {
    try {
      return await findEntry(this.database, request.conversationId, request.messageId, owner);
    } catch (error) {
      if (!isOutage(error))
        this.log.error({ fault: faultOf(driverError(error)) }, 'A reply could not be read');
      return undefined;
    }
  }
}

function addressed(message: MessageRequest): AddressedRequest {
  const request = parse(messageRequest, message);
  for (const part of [request.inputParams, request.customer]) if (part) requireWithinSize(writeJson(part));
  return {
    ...request,
    conversationId: request.conversationId ?? randomUUID(),
    messageId: request.messageId ?? randomUUID(),
  } as AddressedRequest;
}
