/** The ways in which a pack's YAML is broken. Each is applied at every place where it fits. */
import { PHASES } from '../../src/engine/index.ts';
import { isObject, type Json, type JsonObject } from '../../src/data/json.ts';
import type { Random } from '../chaos/random.ts';

type Path = (string | number)[];

interface Site {
  path: Path;
  key: string | number;
  value: Json;
  parent: JsonObject | Json[];
  /** The states that the pack names. */
  states: string[];
  random: Random;
}

export interface Mutation {
  operator: string;
  path: Path;
  /** What takes the place of the value there. Undefined removes it. */
  value: Json | undefined;
}

const REMOVED = Symbol('removed');
type Operator = (site: Site) => Json | typeof REMOVED | undefined | false;

const has = ({ key }: Site, keys: string): boolean => keys.split(' ').includes(String(key));
const textOf = ({ value }: Site): string => (typeof value === 'string' ? value : '');
const isState = (site: Site): boolean =>
  has(site, 'state_code state') ||
  (site.key === 'action_value' && (site.parent as JsonObject).action === 'SET_STATE');
const isCondition = (site: Site): boolean => has(site, 'if match_pattern') && textOf(site) !== '.*';
const isArgument = ({ path }: Site): boolean => path.at(-2) === 'args';
const isPattern = (site: Site): boolean =>
  textOf(site) !== '' && (has(site, 'pattern') || (site.path[0] === 'flows' && site.path[2] === 'match'));
const isColumn = ({ path }: Site): boolean =>
  typeof path.at(-2) === 'number' && typeof path.at(-1) === 'string';

/** Leaves out a letter, as a typist would. */
function slip(word: string, random: Random): string {
  const at = random.between(1, Math.max(1, word.length - 1));
  return word.slice(0, at) + word.slice(at + 1);
}

function slipIn(site: Site, names: RegExp): string | undefined {
  const text = textOf(site);
  const found = [...text.matchAll(names)];
  if (found.length === 0) return undefined;
  const { 0: name, index } = site.random.pick(found);
  return text.slice(0, index) + slip(name, site.random) + text.slice(index + name.length);
}

function another({ value, random }: Site, options: readonly string[]): string | undefined {
  const others = options.filter((option) => option !== value);
  return others.length > 0 ? random.pick(others) : undefined;
}

const OPPOSITES: Record<string, string> = { '==': '!=', '<=': '>', '>': '<=', '<': '>=' };

const OPERATORS: Record<string, Operator> = {
  'drop a row': ({ path }) => path.length === 2 && path[0] !== 'flows' && REMOVED,
  'drop a step or a stop': ({ path }) => ['steps', 'stop', 'reject'].includes(String(path.at(-2))) && REMOVED,
  'drop a column or a key': (site) => isColumn(site) && REMOVED,
  'swap two steps': ({ key, value, random }) => {
    if (key !== 'steps' || !Array.isArray(value)) return undefined;
    const at = random.between(0, value.length - 2);
    return value.toSpliced(at, 2, value[at + 1]!, value[at]!);
  },
  'mistype a state': (site) => isState(site) && site.value !== 'ANY' && slip(textOf(site), site.random),
  'name another state': (site) => isState(site) && another(site, site.states),
  'mistype an intent': (site) => has(site, 'intent_code') && slip(textOf(site), site.random),
  'widen a scope': (site) => has(site, 'intent_code state_code') && site.value !== 'ANY' && 'ANY',
  'swap a phase': (site) => {
    const { path, value } = site;
    if (path[0] !== 'ce_rule' || path.length !== 2 || !isObject(value)) return undefined;
    return { ...value, phase: another({ ...site, value: value.phase ?? PHASES[6] }, PHASES)! };
  },
  'swap a mode': (site) =>
    has(site, 'interaction_mode') && another(site, ['COLLECT', 'CONFIRM', 'PROCESSING', 'FINAL']),
  'mistype a tool, task, slot or connection': (site) =>
    has(site, 'tool tool_code bean_name provider connection as call collect input_param_name') &&
    slip(textOf(site), site.random),
  'mistype a variable': (site) => slipIn(site, /(?<=\{\{(#if )?[\w.]*)\b[a-z]\w{2,}/gi),
  'mistype a condition or an argument': (site) =>
    (isCondition(site) || isArgument(site)) && slipIn(site, /[a-z]\w{2,}/gi),
  'mistype a pattern': (site) => isPattern(site) && slipIn(site, /(?<=\\b|[^\\\w])[a-z]{4,}/g),
  'turn a comparison round': (site) =>
    isCondition(site) && textOf(site).replace(/==|<=|[<>]/, (sign) => OPPOSITES[sign]!),
  'change a number': (site) =>
    typeof site.value === 'number'
      ? site.value + 1
      : isCondition(site) && textOf(site).replace(/[\d.]*\d/, (number) => String(Number(number) * 2)),
  'lose a bracket': (site) => {
    const text = textOf(site);
    const hasSyntax = isPattern(site) || isCondition(site) || text.includes('{{');
    return hasSyntax && text.replace(/[)}\]](?=[^)}\]]*$)/, '');
  },
};

export function mutationsOf(pack: JsonObject, random: Random): Mutation[] {
  const places = [...placesIn(pack, [])];
  const named = places.filter(({ key, value }) => key === 'state_code' && value !== 'ANY');
  const states = [...new Set(named.map(({ value }) => String(value)))];
  return places.flatMap((place) =>
    Object.entries(OPERATORS).flatMap(([operator, mutate]) => {
      const value = mutate({
        ...place,
        states,
        random: random.stream(`${operator} ${place.path.join('.')}`),
      });
      if (!value || value === place.value) return [];
      return [{ operator, path: place.path, value: value === REMOVED ? undefined : value }];
    }),
  );
}

export function mutated(pack: JsonObject, { path, value }: Mutation): JsonObject {
  const copy = JSON.parse(JSON.stringify(pack)) as JsonObject;
  const parent = path.slice(0, -1).reduce((node, key) => node[key] as JsonObject, copy);
  const key = path.at(-1)!;
  if (value !== undefined) parent[key] = value;
  else if (Array.isArray(parent)) parent.splice(key as number, 1);
  else delete parent[key];
  return copy;
}

function* placesIn(parent: Json, above: Path): Generator<Omit<Site, 'states' | 'random'>> {
  if (typeof parent !== 'object' || parent === null) return;
  for (const [key, value] of Array.isArray(parent) ? parent.entries() : Object.entries(parent)) {
    const path = [...above, key];
    yield { path, key, value, parent };
    yield* placesIn(value, path);
  }
}
