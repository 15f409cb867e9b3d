/**
 * JSONPath in the dialect that ConvEngine's rows use, where a filter on an object tests that object and not its
 * children. Plain steps go to jsonpath-plus, and filters to our own evaluator.
 */
import { JSONPath } from 'jsonpath-plus';
import type { Json } from '../data/json.ts';
import { compileExpression } from './expression.ts';
import type { Scope } from './scope.ts';

export interface JsonPath {
  source: string;
  /** The plain paths that it reads from the root, as far as they can be told. */
  paths: string[][];
  /** Whether it names one place, and so gives one result at most. */
  definite: boolean;
  select(root: Json): Json[];
}

type Segment = (node: Json, root: Json) => Json[];

const QUOTED = String.raw`'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"`;
const STEPS = new RegExp(
  String.raw`^(?:\.\.?(?:[\p{L}\p{N}_$-]+|\*)|\.{0,2}\[(?:${QUOTED}|[\d\s,:*-])+\])+`,
  'u',
);
const FILTER = new RegExp(String.raw`^(\.\.|\.)?\[\?\s*\(((?:${QUOTED}|[^'"])*?)\)\s*\](?=$|[.[])`, 's');

export function compileJsonPath(text: string): JsonPath {
  const source = text.trim();
  if (!source.startsWith('$')) throw new Error(`${source} is not a JSONPath: it must start with $.`);
  const segments: Segment[] = [];
  const paths: string[][] = [];
  for (let rest = source.slice(1); rest !== '';) {
    const atRoot = segments.length === 0;
    const filter = FILTER.exec(rest);
    const found = filter ?? STEPS.exec(rest);
    if (!found) {
      throw new Error(
        `${source} is not a JSONPath: cannot read "${rest.trim()}". A comparison goes in a filter, as in $[?(@.x == false)].`,
      );
    }
    if (filter) {
      const condition = compileExpression(filter[2]!, 'filter');
      const stray = condition.paths.find(([name]) => name !== '@' && name !== '$');
      if (stray)
        throw new Error(`In ${source}, write @.${stray.join('.')} for a value, or quote it for a text.`);
      paths.push(...condition.paths.filter(([name]) => atRoot || name === '$').map((path) => path.slice(1)));
      if (filter[1] === '..') segments.push(steps('..*'));
      segments.push((node, root) =>
        (Array.isArray(node) ? node : [node]).filter((item) => condition.test(filterScope(item, root))),
      );
    } else {
      if (atRoot) paths.push(found[0].split('[')[0]!.split('.').slice(1));
      segments.push(steps(found[0]));
    }
    rest = rest.slice(found[0].length);
  }
  return {
    source,
    paths,
    definite: !/\*|\.\.|\[\?|[:,]/.test(source),
    select: (root) =>
      segments.reduce(
        (nodes, next) =>
          nodes.length === 1 ? next(nodes[0]!, root) : nodes.flatMap((node) => next(node, root)),
        [root],
      ),
  };
}

/** Whether the path finds something. A lone boolean decides by its value. */
export function pathMatches(path: JsonPath, root: Json): boolean {
  const results = path.select(root).filter((result) => result !== null);
  return results.length > 0 && !(results.length === 1 && results[0] === false);
}

function steps(text: string): Segment {
  // jsonpath-plus has slices from the end, but no index from the end.
  const path = `$${text.replace(/\[-(\d+)\]/g, (_, n: string) => `[-${n}:${1 - Number(n) || ''}]`)}`;
  return (json) => (typeof json === 'object' && json ? JSONPath<Json[]>({ path, json, eval: false }) : []);
}

function filterScope(item: Json, root: Json): Scope {
  return { lookup: (name) => (name === '@' ? item : root) };
}
