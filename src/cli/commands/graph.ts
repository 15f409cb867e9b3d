import { mermaidOf } from '../../config-repo/check/mermaid.ts';
import { compileConfig } from '../../config-repo/compile/compile-config.ts';
import { suggest } from '../../config-repo/findings.ts';
import { loadPacks } from '../../config-repo/packs/load-packs.ts';

export async function graph(paths: string[], options: { intent?: string }): Promise<void> {
  const { rows, origins } = await loadPacks(paths);
  const config = compileConfig(rows, 0, origins);
  const intent = options.intent?.trim().toUpperCase();
  if (intent !== undefined && !config.intents.has(intent))
    throw new Error(`The packs have no intent ${intent}.${suggest(intent, [...config.intents.keys()])}`);
  console.log(await mermaidOf(config, intent));
}
