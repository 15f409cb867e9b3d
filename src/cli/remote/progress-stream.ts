import type { TurnkeepClient } from '../../client/http/turnkeep-client.ts';
import type { Envelope } from '../../client/stream.ts';
import type { Reply } from '../../engine/index.ts';
import { messageOf } from '../../data/errors.ts';

const CONNECT_MS = 1000;

/**
 * Shows a conversation's progress and the replies to its events. Resolves, once connected or after a second, to
 * the function that stops it.
 */
export async function followProgress(
  client: TurnkeepClient,
  conversationId: string,
  show: Record<'progress' | 'reply', (text: string, turn: number) => void>,
): Promise<() => void> {
  const stopping = new AbortController();
  const listen = async (onConnected: () => void): Promise<void> => {
    const options = { stages: ['VERBOSE', 'EVENT_REPLY'], signal: stopping.signal };
    for await (const { event, data } of client.stream(conversationId, options)) {
      if (event === 'CONNECTED') onConnected();
      const { verbose, payload, turn } = data as Envelope;
      if (verbose) show.progress(verbose.text, turn ?? 0);
      if (event === 'EVENT_REPLY') show.reply((payload as Reply).payload.value, turn ?? 0);
    }
  };

  await new Promise<void>((resolve) => {
    setTimeout(resolve, CONNECT_MS).unref();
    listen(resolve).catch((error: unknown) =>
      console.error(`Progress and later replies will not be shown: ${messageOf(error)}`),
    );
  });
  return () => stopping.abort();
}
