/** The one evaluator behind rule filters, templates and plans. It reads own keys and calls nothing. */
import { compileRegex } from '../data/regex.ts';
import { FILTERS } from './filters.ts';
import { numeric, OPERATORS } from './operators.ts';
import { parseExpression, pathOf, type Node } from './parse.ts';
import { member, printed, type Scope, type Value } from './scope.ts';

/**
 * How a value that is missing, or of the wrong kind, is treated.
 * - `lenient`: it acts as null.
 * - `filter`: likewise, and a bare path holds whenever it has a value, even 0 or false.
 * - `strict`: it throws `UnusableValue`, so that a check is never passed for want of data.
 */
export type Mode = 'lenient' | 'filter' | 'strict';

export interface Expression {
  source: string;
  /** Every plain path that it reads. */
  paths: string[][];
  /** Set where the whole expression is one plain path. */
  path: string[] | undefined;
  evaluate(scope: Scope): Value;
  test(scope: Scope): boolean;
}

export class UnusableValue extends Error {
  constructor(
    message: string,
    /** The names that the expression reads. */
    readonly roots: string[],
  ) {
    super(message);
  }
}

type Run<T = Value> = (scope: Scope) => T;

export function compileExpression(source: string, mode: Mode = 'lenient'): Expression {
  const root = parseExpression(source);
  const compiler = new Compiler(source, mode);
  const evaluate = compiler.value(root);
  const paths = [...compiler.paths];
  return { source, paths, path: pathOf(root), evaluate, test: compiler.condition(root) };
}

class Compiler {
  readonly paths: string[][] = [];

  constructor(
    private readonly source: string,
    private readonly mode: Mode,
  ) {}

  condition(node: Node): Run<boolean> {
    const run = this.value(node);
    if (this.mode === 'filter' && pathOf(node)) return (scope) => (run(scope) ?? null) !== null;
    return (scope) => {
      const value = run(scope);
      if (typeof value === 'boolean') return value;
      if (this.mode === 'strict') throw this.unusable(`${describe(node)} is neither true nor false`);
      return Array.isArray(value) ? value.length > 0 : Boolean(value);
    };
  }

  /** `optional` marks the places where the author has allowed for a missing value. */
  value(node: Node, optional = false): Run {
    switch (node.type) {
      case 'Literal':
        return () => node.value as Value;
      case 'Identifier':
      case 'MemberExpression':
        return this.read(node, optional || node.optional === true);
      case 'ArrayExpression': {
        const items = node.elements.map((item) => this.value(item as Node));
        return (scope) => items.map((item) => item(scope) ?? null);
      }
      case 'ConditionalExpression': {
        const test = this.condition(node.test as Node);
        const [yes, no] = [node.consequent, node.alternate].map((arm) => this.value(arm as Node, optional));
        return (scope) => (test(scope) ? yes! : no!)(scope);
      }
      case 'UnaryExpression': {
        const argument = node.argument as Node;
        if (node.operator !== '!') return this.operation(node.operator === '-' ? '-' : '+', ZERO, argument);
        const test = this.condition(argument);
        return (scope) => !test(scope);
      }
      case 'BinaryExpression':
        return this.binary(node.operator, node.left as Node, node.right as Node);
      case 'CallExpression':
        throw this.invalid(
          'it calls a method. Use a path such as list.length, or a filter such as x | upper',
        );
      default:
        throw this.invalid('it must be exactly one expression');
    }
  }

  private read(node: Node, optional: boolean): Run {
    const path = pathOf(node);
    if (path) this.paths.push(path);
    const run = this.reach(node, path !== undefined);
    if (this.mode !== 'strict' || optional) return run;
    return (scope) => {
      const value = run(scope);
      if (value === undefined || value === null) throw this.unusable(`${describe(node)} has no value`);
      return value;
    };
  }

  private reach(node: Node, plain: boolean): Run {
    if (node.type === 'Identifier') return (scope) => scope.lookup(node.name);
    const [object, property] = [node.object, node.property] as [Node, Node];
    const parent = plain ? this.reach(object, true) : this.value(object, true);
    if (!node.computed) return (scope) => member(parent(scope), property.name as string);
    const key = this.value(property);
    return (scope) => member(parent(scope), printed(key(scope)));
  }

  private binary(operator: string, left: Node, right: Node): Run {
    if (['&&', 'and', '||', 'or'].includes(operator)) {
      const [a, b] = [this.condition(left), this.condition(right)];
      const both = operator === '&&' || operator === 'and';
      return (scope) => (both ? a(scope) && b(scope) : a(scope) || b(scope));
    }
    if (operator === '?:' || operator === '??') {
      const [first, otherwise] = [this.value(left, true), this.value(right)];
      return (scope) => {
        const value = first(scope) ?? null;
        return value === null || (value === '' && operator === '?:') ? otherwise(scope) : value;
      };
    }
    if (operator === '=~') {
      if (typeof right.value !== 'string') throw this.invalid('=~ needs a /pattern/ on its right');
      const [text, found] = [this.value(left), compileRegex(`^(?:${right.value})$`, 0)];
      return (scope) => found(printed(text(scope)));
    }
    return operator === '|' ? this.filter(left, right) : this.operation(operator, left, right);
  }

  private operation(operator: string, left: Node, right: Node): Run {
    const { apply, fits } = OPERATORS[operator]!;
    const withNull = [left, right].some((side) => side.type === 'Literal' && side.value === null);
    const [a, b] = [this.value(left, withNull), this.value(right, withNull)];
    if (this.mode !== 'strict' || withNull) return (scope) => apply(a(scope), b(scope));
    return (scope) => {
      const [x, y] = [a(scope), b(scope)];
      // Two texts are in order of their letters, which must not decide a check that is about a number.
      const mixed = /^[<>]/.test(operator) && (numeric(x) === undefined) !== (numeric(y) === undefined);
      if (fits(x, y) && !mixed) return apply(x, y);
      throw this.unusable(`${describe(left)} and ${describe(right)} are not of kinds that ${operator} takes`);
    };
  }

  private filter(input: Node, call: Node): Run {
    const name = (call.type === 'CallExpression' ? call.callee.name : call.name) as string;
    if (!Object.hasOwn(FILTERS, name)) {
      throw this.invalid(`the filters are ${Object.keys(FILTERS).join(', ')}`);
    }
    const value = this.value(input);
    const args = call.type === 'CallExpression' ? call.arguments.map((arg) => this.value(arg as Node)) : [];
    return (scope) =>
      FILTERS[name]!(
        value(scope),
        args.map((arg) => arg(scope)),
        scope,
      );
  }

  private invalid(cause: string): Error {
    return new Error(`"${this.source}" is not a valid expression: ${cause}.`);
  }

  private unusable(cause: string): UnusableValue {
    return new UnusableValue(
      `In "${this.source}", ${cause}.`,
      this.paths.map(([root]) => root!),
    );
  }
}

const ZERO: Node = { type: 'Literal', value: 0, raw: '0' };

function describe(node: Node): string {
  return pathOf(node)?.join('.') ?? (node.type === 'Literal' ? node.raw : 'a part');
}
