import { KEYS, SearchAttributes } from '../../client/search-attributes.ts';
import { temporalSettings, type TemporalSettings } from '../../client/temporal.ts';

/** Nothing but searching needs them, so a failure is a warning. Gives the names that it added. */
export async function registerAttributes(temporal: TemporalSettings): Promise<string[]> {
  const attributes = new SearchAttributes(temporal);
  try {
    return await attributes.register();
  } catch (error) {
    if (await attributes.areUsable().catch(() => false)) return [];
    const wanted = KEYS.map(({ name, type }) => `${name} (${type.toLowerCase()})`);
    console.error(
      `Temporal's search attributes could not be registered: ${(error as Error).message}\n` +
        `Everything else works without them. To filter in its Web UI, add ${wanted.join(', ')}.`,
    );
    return [];
  } finally {
    await attributes.close();
  }
}

/** In the server at TEMPORAL_ADDRESS, if that is set. */
export async function registerAttributesAt(env: NodeJS.ProcessEnv): Promise<string[]> {
  return env.TEMPORAL_ADDRESS ? await registerAttributes(temporalSettings(env)) : [];
}
