import { setTimeout as sleep } from 'node:timers/promises';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import type { Envelope } from '../client/stream.ts';
import type { Reply } from '../engine/turn-contract.ts';

const RECONNECT_MS = 1000;

/**
 * Shows a conversation's progress and the replies to its events, across a gateway's restart. Resolves, once
 * connected or after a second, to the function that stops it. A stream that fails is only tried again.
 */
export async function followProgress(
  url: string,
  key: string | undefined,
  show: Record<'progress' | 'reply', (text: string, turn: number) => void>,
): Promise<() => void> {
  const stopping = new AbortController();
  const { signal } = stopping;
  const headers: Record<string, string> = key ? { authorization: `Bearer ${key}` } : {};

  const listen = async (onConnected: () => void): Promise<void> => {
    const { body } = await fetch(`${url}?stages=VERBOSE,EVENT_REPLY`, { headers, signal });
    const events = body!.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
    for await (const { id, event, data } of events) {
      if (id) headers['last-event-id'] = id;
      if (event === 'CONNECTED') onConnected();
      const { verbose, payload, turn } = JSON.parse(data) as Envelope;
      if (verbose) show.progress(verbose.text, turn ?? 0);
      if (event === 'EVENT_REPLY') show.reply((payload as Reply).payload.value, turn ?? 0);
    }
  };
  const keepListening = async (onConnected: () => void): Promise<void> => {
    while (!signal.aborted) {
      await listen(onConnected).catch(() => {});
      await sleep(RECONNECT_MS, undefined, { signal }).catch(() => {});
    }
  };

  await new Promise<void>((resolve) => {
    setTimeout(resolve, RECONNECT_MS).unref();
    void keepListening(resolve);
  });
  return () => stopping.abort();
}
