import type { Drafter } from '../authoring/drafting/draft-pack.ts';

/** Undefined unless it is turned on. Its code is loaded only then. */
export async function drafterFromEnv(env: NodeJS.ProcessEnv): Promise<Drafter | undefined> {
  const wanted = env.TURNKEEP_GENERATE_SQL?.trim().toLowerCase() || 'false';
  if (wanted === 'false') return undefined;
  if (wanted !== 'true') throw new Error(`TURNKEEP_GENERATE_SQL is "${wanted}", and must be true or false.`);
  const model = (await import('../connectors/model/openai-client.ts')).modelFromEnv(env);
  if (!model) throw new Error('TURNKEEP_GENERATE_SQL needs a model. Set TURNKEEP_MODEL.');
  const { draftPack } = await import('../authoring/drafting/draft-pack.ts');
  return (request, signal) => draftPack(model, request, signal);
}
