/** A user of any subject. It shares the machine with them, so it is as light as Node's HTTP client gets. */
import assert from 'node:assert';
import { randomUUID } from 'node:crypto';
import { Agent, request, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import type { TurnReply } from '../src/client/answers.ts';
import { details, edit, opening } from './loan-messages.ts';

const agent = new Agent({ keepAlive: true });

export interface User {
  id: string;
  say(message: string, more?: object): Promise<TurnReply>;
}

export function userAt(url: string): User {
  const id = randomUUID();
  return {
    id,
    async say(message, more) {
      const options = { agent, method: 'POST', headers: { 'content-type': 'application/json' } };
      const response = await new Promise<IncomingMessage>((resolve, reject) =>
        request(`${url}/api/v1/conversation/message`, options, resolve)
          .on('error', reject)
          .end(JSON.stringify({ conversationId: id, message, ...more })),
      );
      const reply = (await json(response)) as TurnReply;
      assert(reply.success && !reply.errorCode, JSON.stringify(reply));
      return reply;
    },
  };
}

/** A conversation at its confirmation. Each `turn` changes a value and has no effect. */
export async function editorAt(url: string): Promise<User & { turn(): Promise<void> }> {
  const user = userAt(url);
  await user.say(opening());
  await user.say(details());
  return {
    ...user,
    async turn() {
      const { modelCalls = 0, payload } = await user.say(edit());
      assert(modelCalls === 0 && (!payload || payload.value.includes('Please confirm')), payload?.value);
    },
  };
}
