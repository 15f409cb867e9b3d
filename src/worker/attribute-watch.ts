import { SearchAttributes } from '../client/search-attributes.ts';
import type { TemporalSettings } from '../client/temporal.ts';

const PERIOD_MS = 30_000;

export interface AttributeWatch {
  areUsable(this: void): boolean;
  stop(): Promise<void>;
}

/** Keeps track of whether the namespace has our search attributes, which may be added while workers run. */
export async function watchAttributes(temporal: TemporalSettings): Promise<AttributeWatch> {
  const attributes = new SearchAttributes(temporal);
  let usable = false;
  const look = async (): Promise<void> => void (usable = await attributes.areUsable().catch(() => usable));
  await look();
  const timer = setInterval(() => void look(), PERIOD_MS).unref();
  return {
    areUsable: () => usable,
    async stop() {
      clearInterval(timer);
      await attributes.close();
    },
  };
}
