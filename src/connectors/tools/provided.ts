import type { Pack } from '../../config-repo/packs/pack.ts';
import { isObject } from '../../data/json.ts';
import { ANY_PACK, provision, type ProvisionKind } from '../../effects/provisions.ts';
import type { Code } from './load-code.ts';

/** What a version that is published from these packs needs of a worker. */
export function needsOf(packs: Pack[], { extensions, tasks, tools, toolGroups, model }: Code): string[] {
  const scopes = (transformers: { intent?: string; state?: string }[]): string[] =>
    transformers.map(({ intent = 'ANY', state = 'ANY' }) => `${intent}/${state}`.toUpperCase());
  return [
    ...named('authorize', extensions.authorizers.keys()),
    ...named('task', tasks.keys()),
    ...named('tool', tools.keys()),
    ...named('toolGroup', toolGroups.keys()),
    ...named(
      'hook',
      extensions.hooks.map(({ name }) => name),
    ),
    ...named(
      'step',
      extensions.steps.map(({ name }) => name),
    ),
    ...named('responseTransformer', scopes(extensions.responseTransformers)),
    ...named('containerTransformer', scopes(extensions.containerTransformers)),
    ...named('model', model ? ['client'] : []),
    // A pack is named after its folder, which may be called otherwise where a worker runs.
    ...named(
      'connection',
      packs.flatMap(({ connections }) => Object.keys(connections)),
    ),
  ].sort();
}

/** What a worker with these packs provides. `envs` has the variables that each pack sees. */
export function providedBy(packs: Pack[], code: Code, envs: NodeJS.ProcessEnv[]): string[] {
  const usable = packs.flatMap(({ connections }, index) =>
    Object.keys(connections).filter((name) =>
      requiredVariables(connections[name]).every((variable) => envs[index]![variable]?.trim()),
    ),
  );
  return [...(packs.length > 0 ? [ANY_PACK] : []), ...needsOf(packs, code), ...named('variablesOf', usable)];
}

/** Where a name comes again, it is numbered, so that one of the two cannot stand for both. */
function named(kind: ProvisionKind, names: Iterable<string>): string[] {
  const counts = new Map<string, number>();
  return [...names].map((name) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return provision(kind, count > 1 ? `${name}#${count}` : name);
  });
}

/** Each `...Env` key names a variable, which is required unless the connection has a value or a sample instead. */
function requiredVariables(settings: unknown): string[] {
  if (!isObject(settings) || settings.sample) return [];
  return Object.entries(settings).flatMap(([key, value]) => {
    if (!key.endsWith('Env') || typeof value !== 'string') return requiredVariables(value);
    return settings[key.slice(0, -'Env'.length)] === undefined ? [value] : [];
  });
}
