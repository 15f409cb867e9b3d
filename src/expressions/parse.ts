import jsep from 'jsep';
import { numberIn } from '../data/integers.ts';
import { messageOf } from '../data/errors.ts';

export type Node = jsep.CoreExpression;

for (const operator of ['&', '^', '<<', '>>', '>>>', '**']) jsep.removeBinaryOp(operator);
jsep.removeUnaryOp('~');
jsep.addIdentifierChar('@');
for (const operator of ['?:', '??', 'or']) jsep.addBinaryOp(operator, 1);
jsep.addBinaryOp('and', 2);
for (const operator of ['in', 'nin', 'contains', '=~']) jsep.addBinaryOp(operator, 7);
// A filter takes a whole sum, and its result can be compared: `a + b | money`, `list | length > 2`.
jsep.addBinaryOp('|', 8);

/** Reads the `/pattern/flags` after `=~` as the string `(?flags)pattern`. */
jsep.hooks.add('gobble-token', function (env) {
  const found = this.char === '/' ? /^\/((?:\\.|[^\\/])+)\/([ims]*)/.exec(this.expr.slice(this.index)) : null;
  if (!found) return;
  this.index += found[0].length;
  env.node = { type: 'Literal', value: (found[2] ? `(?${found[2]})` : '') + found[1], raw: found[0] };
});

/** jsep would round a long integer. */
jsep.hooks.add('gobble-token', function (env) {
  const [raw] = /^\d{16,}(?![\w.])/.exec(this.expr.slice(this.index)) ?? [];
  if (!raw) return;
  this.index += raw.length;
  env.node = { type: 'Literal', value: numberIn(raw) as number, raw };
});

export function parseExpression(source: string): Node {
  try {
    return jsep(source) as Node;
  } catch (error) {
    throw new Error(`"${source}" is not a valid expression: ${messageOf(error)}.`, { cause: error });
  }
}

/** The keys of a plain path such as `a.b[0]`, or undefined for any other expression. */
export function pathOf(node: Node): string[] | undefined {
  if (node.type === 'Identifier') return [node.name];
  if (node.type !== 'MemberExpression') return undefined;
  const parent = pathOf(node.object as Node);
  const property = node.property as Node;
  const key = node.computed
    ? property.type === 'Literal' && String(property.value)
    : (property.name as string);
  return parent && key !== false ? [...parent, key] : undefined;
}
