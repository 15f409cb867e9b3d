/** Judges a rule's JSONPath where only some of the facts are known. */
import type { JsonPath } from '../../../expressions/json-path.ts';
import { OPERATORS } from '../../../expressions/operators.ts';
import { parseExpression, pathOf, type Node } from '../../../expressions/parse.ts';
import { writeJson, type Json } from '../../../data/json.ts';

export type Truth = boolean | 'maybe';
/** The values that a fact can have. `some` is anything but null or an empty text. */
export type Possible = Json[] | 'some' | 'any';
export type Facts = (path: string[]) => Possible;

export interface Condition {
  judge(facts: Facts): Truth;
  /** The facts that it reads, and the values that it compares them with. */
  paths: string[][];
  literals: Json[];
}

const ONE_FILTER = /^\$((?:\.\w+)*)\.?\[\?\s*\((.*)\)\s*\]$/s;
const PLAIN = /^\$((?:\.\w+)+)$/;
const UNREAD: Condition = { judge: () => 'maybe', paths: [], literals: [] };

export function agreed(truths: Truth[]): Truth {
  return truths.every((truth) => truth === truths[0]) ? (truths[0] ?? 'maybe') : 'maybe';
}

/** `root` is where `$` stands among the facts. */
export function conditionOf({ source }: JsonPath, root: string[]): Condition {
  const [, steps, filter] = ONE_FILTER.exec(source) ?? PLAIN.exec(source) ?? [];
  if (steps === undefined) return UNREAD;
  const here = [...root, ...steps.split('.').slice(1)];
  if (filter === undefined) {
    const judge = (facts: Facts): Truth => holds(facts(here), (value) => value !== null && value !== false);
    return { judge, paths: [here], literals: [] };
  }
  try {
    const reader = new ConditionCompiler(root, here);
    return { judge: reader.test(parseExpression(filter)), paths: reader.paths, literals: reader.literals };
  } catch {
    // Two filters in a row look like one to the pattern above.
    return UNREAD;
  }
}

function holds(values: Possible, test: (value: Json) => boolean): Truth {
  if (values === 'any') return 'maybe';
  return values === 'some' ? true : agreed(values.map(test));
}

class ConditionCompiler {
  readonly paths: string[][] = [];
  readonly literals: Json[] = [];

  constructor(
    private readonly root: string[],
    private readonly here: string[],
  ) {}

  test(node: Node): Condition['judge'] {
    if (node.type === 'UnaryExpression' && node.operator === '!') {
      const inner = this.test(node.argument as Node);
      return (facts) => opposite(inner(facts));
    }
    if (node.type !== 'BinaryExpression') {
      const value = this.value(node);
      return (facts) => holds(value(facts), (one) => (pathOf(node) ? one !== null : Boolean(one)));
    }
    const sides = [node.left, node.right] as Node[];
    if (['&&', 'and', '||', 'or'].includes(node.operator)) {
      const tests = sides.map((side) => this.test(side));
      const decisive = node.operator === '||' || node.operator === 'or';
      return (facts) => {
        const truths = tests.map((test) => test(facts));
        return truths.includes(decisive) ? decisive : agreed(truths);
      };
    }
    const [left, right] = sides.map((side) => this.value(side));
    return (facts) => compare(node.operator, left!(facts), right!(facts));
  }

  private value(node: Node): (facts: Facts) => Possible {
    const [start, ...keys] = pathOf(node) ?? [];
    if (start) {
      const path = [...(start === '$' ? this.root : this.here), ...keys];
      this.paths.push(path);
      return (facts) => facts(path);
    }
    const items = node.type === 'ArrayExpression' ? (node.elements as Node[]) : [node];
    if (items.some(({ type }) => type !== 'Literal')) return () => 'any';
    const values = items.map(({ value }) => value as Json);
    this.literals.push(...values);
    return () => (node.type === 'ArrayExpression' ? [values] : values);
  }
}

function opposite(truth: Truth): Truth {
  return truth === 'maybe' ? truth : !truth;
}

function compare(operator: string, left: Possible, right: Possible): Truth {
  if (Array.isArray(left) && Array.isArray(right) && Object.hasOwn(OPERATORS, operator)) {
    return agreed(left.flatMap((a) => right.map((b) => Boolean(OPERATORS[operator]!.apply(a, b)))));
  }
  const other = left === 'some' ? right : right === 'some' ? left : 'any';
  const withEmpty = Array.isArray(other) && other.every((value) => value === null || value === '');
  return withEmpty && /^[!=]==?$/.test(operator) ? operator.startsWith('!') : 'maybe';
}

export interface Claim {
  condition: Condition;
  facts: Facts;
  holds: boolean;
}

const TRIES = 2000;

/** Whether some values of the open facts bear out all the claims. It tries those at and beside each literal. */
export function canAllHold(claims: Claim[]): boolean {
  const literals = claims.flatMap(({ condition }) => condition.literals).flatMap(neighbours);
  const open = new Map(
    claims.flatMap(({ condition, facts }) =>
      condition.paths.map((path) => [path.join('.'), facts(path)] as const),
    ),
  );
  const choices = [...open]
    .map(([name, values]) => [name, Array.isArray(values) ? values : [...new Set(literals)]] as const)
    .filter(([, values]) => values.length > 1);
  const chosen = new Map<string, Json[]>();
  let tries = 0;
  const search = (depth: number): boolean => {
    const refuted = claims.some(
      ({ condition, facts, holds }) =>
        condition.judge((path) => chosen.get(path.join('.')) ?? facts(path)) === !holds,
    );
    if (refuted) return false;
    if (depth === choices.length || ++tries > TRIES) return true;
    const [name, values] = choices[depth]!;
    const found = values.some((value) => chosen.set(name, [value]) && search(depth + 1));
    chosen.delete(name);
    return found;
  };
  return search(0);
}

function neighbours(literal: Json): Json[] {
  if (typeof literal === 'bigint') return [literal - 1n, literal, literal + 1n];
  if (typeof literal === 'number') return [literal - 1e-6, literal, literal + 1e-6];
  return typeof literal === 'boolean' ? [true, false] : [literal, `not ${writeJson(literal)}`];
}
