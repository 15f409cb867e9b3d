import { suggest } from '../../config-repo/findings.ts';
import type { Pack } from '../../config-repo/packs/pack.ts';
import { pipelineOf, type Authorizer, type Extensions } from '../../engine/index.ts';
import { isObject, type JsonObject } from '../../data/json.ts';
import { messageOf } from '../../data/errors.ts';
import type { ModelClient } from '../model/model-client.ts';
import type { Handler, PackCode, Task } from './pack-code.ts';

const PARTS: (keyof PackCode)[] = [
  'tasks',
  'tools',
  'toolGroups',
  'containers',
  'authorize',
  'hooks',
  'steps',
  'responseTransformers',
  'containerTransformers',
  'memoryStore',
  'model',
  'start',
];

/** The code of all packs together. */
export interface Code {
  extensions: Extensions;
  tasks: Map<string, Task>;
  /** Codes and groups are in lower case. */
  tools: Map<string, Handler<JsonObject>>;
  toolGroups: Map<string, Handler<JsonObject>>;
  model: ModelClient | undefined;
}

/** Imports and joins the packs' code, and starts none of it. */
export async function codeOf(packs: Pack[]): Promise<Code> {
  return joinCode(await Promise.all(packs.map(importCode)));
}

export async function importCode({ extensions: file }: Pack): Promise<PackCode> {
  if (!file) return {};
  try {
    const { importSource } = await import('./import-source.ts');
    const { default: code } = (await importSource(file)) as { default?: unknown };
    if (!isObject(code)) throw new Error('it must export an object by default.');
    const stray = Object.keys(code).find((key) => !PARTS.includes(key as keyof PackCode));
    if (stray) throw new Error(`there is no extension point ${stray}.${suggest(stray, PARTS)}`);
    return code;
  } catch (error) {
    throw new Error(`${file}: ${messageOf(error)}`, { cause: error });
  }
}

export function joinCode(codes: PackCode[]): Code {
  const tasks = unique('task', codes.flatMap(tasksOf));
  const policies = [...tasks].map(
    ([name, { safety = 'once', needsConfirmation = true, needsApproval, timeoutMs, retry }]) =>
      [
        name,
        {
          safety,
          needsConfirmation,
          needsApproval,
          ...(timeoutMs && { timeoutMs }),
          ...(retry && { retry }),
        },
      ] as const,
  );
  const extensions: Extensions = {
    tasks: new Map(policies),
    authorizers: unique(
      'authorize hook',
      codes.flatMap(({ authorize = {} }) =>
        Object.entries(authorize).map(([name, hook]): [string, Authorizer] => [name.toLowerCase(), hook]),
      ),
    ),
    hooks: codes.flatMap((code) => code.hooks ?? []),
    steps: codes.flatMap((code) => code.steps ?? []),
    responseTransformers: codes.flatMap((code) => code.responseTransformers ?? []),
    containerTransformers: codes.flatMap((code) => code.containerTransformers ?? []),
  };
  pipelineOf(extensions);
  const handlers = (part: 'tools' | 'toolGroups'): Map<string, Handler<JsonObject>> =>
    unique(
      'handler',
      codes.flatMap((code) =>
        Object.entries(code[part] ?? {}).map(([name, run]): [string, Handler<JsonObject>] => [
          name.toLowerCase(),
          run,
        ]),
      ),
    );
  const models = unique(
    'extension',
    codes.flatMap(({ model }) => (model ? [['model', model]] : [])),
  );
  return {
    extensions,
    tasks,
    tools: handlers('tools'),
    toolGroups: handlers('toolGroups'),
    model: models.get('model'),
  };
}

function tasksOf({ tasks = {}, containers = {}, memoryStore }: PackCode): [string, Task][] {
  const stray = Object.keys(tasks).find((name) => typeof tasks[name]?.run !== 'function');
  if (stray) throw new Error(`The task ${stray} must be an object with a run function.`);
  const reads = {
    ...Object.fromEntries(Object.entries(containers).map(([name, run]) => [`container:${name}`, run])),
  };
  // Writing a summary again only replaces it, so it is as safe to repeat as a read.
  if (memoryStore)
    Object.assign(reads, { 'memory:read': memoryStore.read, 'memory:write': memoryStore.write });
  return [
    ...Object.entries(tasks),
    ...Object.entries(reads).map(([name, run]): [string, Task] => [name, { safety: 'read', run }]),
  ];
}

function unique<T>(what: string, entries: [string, T][]): Map<string, T> {
  const twice = entries.find(([name], index) => entries.findIndex(([other]) => other === name) < index);
  if (twice) throw new Error(`Two packs define the ${what} ${twice[0]}.`);
  return new Map(entries);
}
