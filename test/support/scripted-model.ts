import { createServer } from 'node:http';
import { once } from 'node:events';
import { json } from 'node:stream/consumers';

/**
 * An OpenAI-compatible server. `script` gets each request and gives the reply: a text, an object to send as
 * JSON text, or `{ http: { status, headers, body } }` for the raw answer.
 */
export async function startScriptedModel(script) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    const call = {
      body,
      purpose: body.response_format?.json_schema?.name ?? 'respond',
      prompt: body.messages.map(({ content }) => content).join('\n'),
    };
    requests.push(call);
    const reply = await script(call, requests.length);
    const { status = 200, headers = {}, body: answer } = reply?.http ?? { body: completion(reply) };
    response
      .writeHead(status, { 'content-type': 'application/json', ...headers })
      .end(JSON.stringify(answer));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  return {
    url,
    requests,
    env: { OPENAI_BASE_URL: url, TURNKEEP_MODEL: 'scripted' },
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

export function completion(reply, choice = {}) {
  const content = typeof reply === 'string' ? reply : JSON.stringify(reply);
  return {
    id: 'chatcmpl-1',
    object: 'chat.completion',
    choices: [{ index: 0, finish_reason: 'stop', message: { role: 'assistant', content }, ...choice }],
    usage: { prompt_tokens: 11, completion_tokens: 7 },
  };
}
