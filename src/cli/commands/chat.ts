import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { TurnkeepClient } from '../../client/http/turnkeep-client.ts';
import { folderOwner } from '../dev/data-folder.ts';
import { callGateway } from '../remote/gateway-call.ts';
import { followProgress } from '../remote/progress-stream.ts';
import { dataFolder, gatewaySettings } from '../process/settings.ts';

/** About half a minute, which outlasts a gateway's restart. */
const RESENDS = 10;

export interface ChatOptions {
  url?: string;
  conversation?: string;
}

export async function chat(options: ChatOptions, env: NodeJS.ProcessEnv): Promise<void> {
  const { host, port, keys } = gatewaySettings(env);
  const devUrl = env.PORT ? undefined : folderOwner(dataFolder(env))?.url;
  const url = (options.url ?? devUrl ?? `http://${host}:${port}`).replace(/\/+$/, '');
  if (!/^https?:\/\/./.test(url))
    throw new Error(`--url is "${url}", and must begin with http:// or https://.`);
  const key = keys.app[0] ?? keys.admin[0];
  const conversationId = options.conversation ?? randomUUID();
  await callGateway(`${url}/healthz`, key);
  console.log(`Conversation ${conversationId}. Type /reset to start over, and /quit or Ctrl-D to leave.`);

  let lastShown: number | undefined;
  const client = new TurnkeepClient({ url, token: key, retries: RESENDS });
  const stopProgress = await followProgress(client, conversationId, {
    progress(text, turn) {
      // The reply comes by another connection, and can overtake its own progress.
      if (turn > (lastShown ?? 0)) console.log(`  ${text}`);
    },
    reply(text, turn) {
      console.log(text);
      lastShown = Math.max(lastShown ?? 0, turn);
    },
  });

  const { isTTY } = process.stdin;
  const terminal = createInterface({ input: process.stdin, output: isTTY ? process.stdout : undefined });
  terminal.on('SIGINT', () => process.exit(130));
  let open = true;
  terminal.on('close', () => (open = false));
  // A line typed ahead answers what was on the screen at the time. A script's line answers the reply before it.
  const shownWhenTyped: (number | undefined)[] = [];
  terminal.on('line', () => shownWhenTyped.push(lastShown));
  terminal.prompt();
  try {
    for await (const line of terminal) {
      const typedAfter = shownWhenTyped.shift();
      const text = line.trim();
      if (text === '/quit') break;
      if (text) {
        const content = text === '/reset' ? { message: '', reset: true } : { message: text };
        const inReplyTo = isTTY ? typedAfter : lastShown;
        const reply = await client.send(
          { conversationId, inReplyTo, ...content },
          { onPending: ({ payload }) => console.log(payload.value) },
        );
        lastShown = reply.turn;
        const label = [reply.intent, reply.state, reply.errorCode].filter(Boolean).join(' ');
        console.log(`${reply.payload.value}\n  [${label}]`);
      }
      if (open) terminal.prompt();
    }
  } finally {
    stopProgress();
  }
}
