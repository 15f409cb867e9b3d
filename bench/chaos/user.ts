import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer } from '../../src/client/answers.ts';
import type { HistoryEntry } from '../../src/client/records.ts';
import { conversationOf, type Heard, type Sent, type UserRecord } from './evidence.ts';
import { Gateways } from './gateways.ts';
import type { Random } from './random.ts';
import type { Scenario } from './scenario.ts';

/** A conversation that takes longer, or more messages, is stuck. */
const PATIENCE_MS = 300_000;
const MOST_MESSAGES = 60;
const RESEND_CHANCE = 0.15;
const POLL_MS = 1000;

export interface UserOptions {
  number: number;
  urls: string[];
  random: Random;
  closing: AbortSignal;
  /** Whether an unknown outcome is for an operator to settle, and not for a retry. */
  needsOperator: boolean;
  forbidden?: boolean;
  /** Default: one made from the number. */
  conversationId?: string;
  /** What their message ids begin with. Default: `m`. */
  idPrefix?: string;
  /** Holds back each message, given how many came before it. */
  beforeSending?(count: number): Promise<void> | undefined;
}

/** A person and their app, which keeps its own record of all that was sent and heard. */
export class User {
  readonly record: UserRecord;
  private readonly gateways: Gateways;
  private readonly patience = new AbortController();

  constructor(readonly options: UserOptions) {
    const { number, urls, random, forbidden, conversationId = conversationOf(number) } = options;
    this.record = { user: number, conversationId, forbidden, sent: [], heard: [] };
    this.gateways = new Gateways(urls, random.stream('gateways'), this.patience.signal);
  }

  async play(scenario: Pick<Scenario, 'play'>): Promise<UserRecord> {
    const { random, closing } = this.options;
    const giveUp = () => this.patience.abort(new Error('It did not end in time.'));
    const timer = setTimeout(giveUp, PATIENCE_MS);
    closing.addEventListener('abort', giveUp);
    try {
      await scenario.play(this, random.stream('script'));
      // Long after its reply, a message must still not run again.
      if (this.record.sent.length > 0 && random.chance(RESEND_CHANCE))
        await this.deliver(random.pick(this.record.sent), 'reply');
    } catch (error) {
      this.record.gaveUp = `${(error as Error).message} Last heard: "${this.record.heard.at(-1)?.text}"`;
    }
    clearTimeout(timer);
    closing.removeEventListener('abort', giveUp);
    return this.record;
  }

  /** Sends the texts one after another without reading a reply, then gives the reply to the last. */
  async say(...texts: string[]): Promise<string> {
    const { sent, heard } = this.record;
    if (sent.length >= MOST_MESSAGES) throw new Error(`It did not end in ${MOST_MESSAGES} messages.`);
    await this.options.beforeSending?.(sent.length);
    const inReplyTo = heard.at(-1)?.turn ?? 0;
    const messages: Sent[] = [];
    for (const text of texts) {
      const message = {
        messageId: `${this.options.idPrefix ?? 'm'}${sent.length + 1}`,
        text,
        inReplyTo,
        at: Date.now(),
        receipts: [],
      };
      sent.push(message);
      const until = messages.push(message) < texts.length ? 'accepted' : 'reply';
      const copies = this.options.random.chance(RESEND_CHANCE) ? 2 : 1;
      await Promise.all(Array.from({ length: copies }, () => this.deliver(message, until)));
    }
    for (const message of messages) {
      const { turn, text } =
        message.receipts.find(({ text }) => text !== null) ?? (await this.deliver(message, 'reply'));
      if (turn > (heard.at(-1)?.turn ?? 0) + 1) await this.readHistory(turn - 1);
      heard.push({ turn, text: text!, at: Date.now() });
    }
    return heard.at(-1)!.text;
  }

  /** Watches the history for a reply that no message of theirs asked for. */
  async awaitNews(): Promise<void> {
    while ((await this.readHistory(Infinity)).length === 0) await sleep(POLL_MS);
  }

  /** Sends a message of an earlier sitting again, as an app does that never got its reply, and reads all there is. */
  async resume(unanswered: Sent): Promise<void> {
    await this.deliver({ ...unanswered, receipts: [] }, 'reply');
    await this.readHistory(Infinity);
  }

  private async readHistory(throughTurn: number): Promise<Heard[]> {
    const { conversationId, heard } = this.record;
    const entries = await this.gateways.insist<HistoryEntry[]>(
      `/conversation/history/${conversationId}?after=${heard.at(-1)?.turn ?? 0}`,
    );
    const news = entries.flatMap(({ turn, reply }) =>
      reply?.payload.value && turn <= throughTurn
        ? [{ turn, text: reply.payload.value, at: Date.now() }]
        : [],
    );
    heard.push(...news);
    return news;
  }

  private async deliver(message: Sent, until: 'accepted' | 'reply'): Promise<Sent['receipts'][number]> {
    const { conversationId } = this.record;
    const { messageId, text, inReplyTo, receipts } = message;
    const request = { conversationId, messageId, message: text, inReplyTo };
    const headers: Record<string, string> = until === 'accepted' ? { prefer: 'respond-async' } : {};
    for (;;) {
      // Once a message is accepted its reply is only asked for. Sending it again would mend its loss.
      const onlyAsk = receipts.length > 0 && receipts.every((receipt) => receipt.text === null);
      const answer = await (onlyAsk
        ? this.gateways.insist<Answer>(`/conversation/${conversationId}/message/${messageId}`)
        : this.gateways.insist<Answer>('/conversation/message', request, headers));
      receipts.push({ turn: answer.turn, text: 'pending' in answer ? null : answer.payload.value });
      if (until === 'accepted' || !('pending' in answer)) return receipts.at(-1)!;
      await sleep(POLL_MS);
    }
  }
}
