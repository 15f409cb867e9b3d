import { EventSourceParserStream, type EventSourceMessage } from 'eventsource-parser/stream';
import { readJson } from '../../data/json.ts';
import type { Answer, PendingReply, TurnReply } from '../answers.ts';
import type { FeedbackReceipt, FeedbackRequest } from '../feedback.ts';
import type { MessageRequest } from '../message-request.ts';
import type { PageQuery } from '../paging.ts';
import type { HistoryEntry } from '../records.ts';
import type { StreamEvent, StreamOptions } from '../stream.ts';
import { jsonIn, pause, recover, request, requireType, type Call, type ClientOptions } from './transport.ts';

/** Keeps a gateway that is stopping, and so answers at once, from being asked in a tight loop. */
const ASK_AGAIN_MS = 250;

export interface CallOptions {
  signal?: AbortSignal;
}

export interface SendOptions extends CallOptions {
  /** Called each time the gateway says that the turn still runs, with a text fit to show. */
  onPending?(this: void, answer: PendingReply): void;
}

/** A gateway's conversation routes. A refusal is thrown as `TurnkeepError`. */
export class TurnkeepClient {
  constructor(private readonly options: ClientOptions) {}

  /** Sends the message and waits for its reply, however long that takes. Resends carry the same ids. */
  async send(message: MessageRequest, { signal, onPending }: SendOptions = {}): Promise<TurnReply> {
    const body = withIds(message);
    for (;;) {
      const answer = await this.persist<Answer>({ path: 'message', body, signal });
      if (!('pending' in answer)) return answer;
      onPending?.(answer);
      await pause(ASK_AGAIN_MS, signal);
    }
  }

  /** Resolves as soon as the message is stored. From then on it will be answered. */
  accept(message: MessageRequest, { signal }: CallOptions = {}): Promise<Answer> {
    const headers = { prefer: 'respond-async' };
    return this.persist({ path: 'message', body: withIds(message), headers, signal });
  }

  /** An accepted message's answer so far. */
  find(conversationId: string, messageId: string, { signal }: CallOptions = {}): Promise<Answer> {
    const path = `${encodeURIComponent(conversationId)}/message/${encodeURIComponent(messageId)}`;
    return this.persist({ path, signal });
  }

  /** One page, oldest first. The cursors are turns. */
  history(
    conversationId: string,
    { signal, ...query }: PageQuery & CallOptions = {},
  ): Promise<HistoryEntry[]> {
    return this.persist({ path: `history/${encodeURIComponent(conversationId)}`, query, signal });
  }

  /** Sent once only: a repeat would be a second rating. */
  feedback(body: FeedbackRequest, { signal }: CallOptions = {}): Promise<FeedbackReceipt> {
    return request(this.options, { path: 'feedback', body, signal }, jsonIn<FeedbackReceipt>);
  }

  /**
   * `CONNECTED` at each connection, then events as they are stored, until the signal aborts or the caller leaves
   * the loop. Once it has connected, it outlasts any outage and resumes with no loss.
   */
  async *stream(
    conversationId: string,
    { after, stages, signal }: StreamOptions = {},
  ): AsyncGenerator<StreamEvent, void> {
    const path = `stream/${encodeURIComponent(conversationId)}`;
    let retries = this.retries;
    for (let failures = 0; !signal?.aborted;) {
      let events: ReadableStreamDefaultReader<EventSourceMessage>;
      try {
        events = await request(
          this.options,
          { path, query: { after, stages: stages?.join() }, signal },
          eventsIn,
        );
      } catch (error) {
        if (!signal?.aborted) await recover(error, ++failures, retries, signal);
        continue;
      }
      [failures, retries] = [0, Infinity];
      try {
        // A broken connection ends the stream as a stopping gateway does.
        for (let next; (next = await events.read().catch(() => undefined))?.value;) {
          const { id, event = 'message', data } = next.value;
          // EXPIRED has no id, and ends the stream. The next connection asks for a fresh token.
          if (id === undefined) continue;
          after = Number(id);
          yield { id: after, event, data: readJson(data) as StreamEvent['data'] };
        }
      } finally {
        await events.cancel().catch(() => {});
      }
      await pause(ASK_AGAIN_MS, signal);
    }
  }

  private get retries(): number {
    return this.options.retries ?? 5;
  }

  private async persist<T>(call: Call): Promise<T> {
    for (let failures = 1; ; failures++) {
      try {
        return await request(this.options, call, jsonIn<T>);
      } catch (error) {
        await recover(error, failures, this.retries, call.signal);
      }
    }
  }
}

function withIds(message: MessageRequest): MessageRequest {
  return {
    ...message,
    conversationId: message.conversationId ?? crypto.randomUUID(),
    messageId: message.messageId ?? crypto.randomUUID(),
  };
}

function eventsIn(response: Response): ReadableStreamDefaultReader<EventSourceMessage> {
  requireType(response, 'text/event-stream');
  return response
    .body!.pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .getReader();
}
