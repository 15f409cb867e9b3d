/** Decides what a pack does by holding seeded conversations with it. It uses neither the checker nor a test file. */
import { InMemoryConversation, type Config } from '../../src/engine/index.ts';
import { EffectError, type EffectRequest } from '../../src/effects/effects.ts';
import { canonicalJson, type Json } from '../../src/data/json.ts';
import type { Code } from '../../src/connectors/tools/load-code.ts';
import type { TaskInput } from '../../src/connectors/tools/pack-code.ts';
import type { Random } from '../chaos/random.ts';
import { COMMON_ASIDES, RESULTS, type Script } from './scripts.ts';

export const CONVERSATIONS = 40;
const NOW = Date.parse('2031-03-03T08:00:00Z');

/** All that users, apps and services see of one conversation. */
export async function transcript(
  config: Config,
  code: Code,
  script: Script,
  random: Random,
): Promise<string> {
  const seen: unknown[] = [];
  const conversation = new InMemoryConversation({
    config,
    extensions: code.extensions,
    nonce: 'mutants',
    now: () => NOW,
    hasModel: random.stream('model').chance(0.2),
    perform(request) {
      if (request.kind !== 'model')
        seen.push(request.name, request.args, request.safety, 'target' in request && request.target);
      return answer(request, code, random.stream(`${conversation.turn} ${request.name}`));
    },
  });
  for (const text of messages(script, random.stream('user'))) {
    const { success, intent, state, payload, expects, choices, log } = await conversation.send(text);
    const progress = log.events.filter(({ stage }) => stage === 'VERBOSE').map((event) => event.payload.text);
    seen.push({ success, intent, state, payload, expects, choices, progress });
  }
  return canonicalJson(JSON.parse(JSON.stringify(seen)) as Json);
}

function messages({ openings, answers, asides }: Script, random: Random): string[] {
  const detour = (): string[] => (random.chance(0.2) ? [random.pick([...asides, ...COMMON_ASIDES])] : []);
  return [
    random.pick(openings),
    ...answers.flatMap((text) => [...detour(), text]),
    random.pick(['try again', ...asides]),
  ];
}

async function answer(request: EffectRequest, { tasks }: Code, random: Random): Promise<Json> {
  // The model words a reply by repeating its prompt, and is down for everything else.
  if (request.kind === 'model' && request.name === 'respond')
    return request.messages.map(({ content }) => content).join(' ');
  if (request.kind === 'model' || random.chance(0.15)) {
    const status = random.pick([404, 409, 422, 503]);
    throw new EffectError(
      { code: 'HTTP_ERROR', message: 'It failed.', status },
      { retryable: status === 503, impact: 'refused' },
    );
  }
  const { name, args, writeKey: idempotencyKey } = request;
  if (request.kind === 'task') {
    const task = (tasks.get(name) ?? tasks.get(name.split(':')[0]!))!;
    const context = { name, idempotencyKey, signal: new AbortController().signal, progress: () => {} };
    return (await task.run(args as unknown as TaskInput, context)) ?? {};
  }
  const results = name
    .split('.')
    .map((word) => RESULTS[word])
    .find(Boolean) ?? [{ id: 'r7' }];
  return structuredClone(random.chance(0.25) ? random.pick(results) : results[0]!);
}
