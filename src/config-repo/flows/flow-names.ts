/** The names that a flow's expressions and texts may use, as its steps are read in order. */
import { compileExpression } from '../../expressions/expression.ts';
import { isTemplateName } from '../../engine/index.ts';
import { inColumn } from '../compile/compiler.ts';
import { localizedTemplate } from '../compile/parts.ts';
import type { Text } from '../compile/plan-shape.ts';
import { Mistake, suggest } from '../findings.ts';

export class FlowNames {
  private readonly defined = new Set<string>();
  private readonly secrets = new Set<string>();
  /** For each name, the fields that are read from it. */
  readonly fields = new Map<string, Set<string>>();

  define(name: string, secret = false): void {
    this.defined.add(name);
    if (secret) this.secrets.add(name);
  }

  require(names: string[]): void {
    const stray = names.find((name) => !this.defined.has(name));
    if (stray)
      throw new Mistake(
        'UNKNOWN_VARIABLE',
        `No earlier step collects or calls ${stray}.${suggest(stray, [...this.defined])}`,
      );
  }

  expression(key: string, source: string | undefined, takesSecrets = false, local?: string): void {
    if (source === undefined) return;
    const { paths } = inColumn(key, 'BAD_PLAN', () => compileExpression(source));
    this.use(
      paths.filter(([root]) => root !== local),
      takesSecrets,
    );
  }

  text(key: string, text: Text | undefined): void {
    if (text !== undefined) this.use(localizedTemplate(key, text).paths, false);
  }

  private use(paths: string[][], takesSecrets: boolean): void {
    for (const [root = '', field] of paths) {
      if (root !== 'callback_url' && !isTemplateName(root)) this.require([root]);
      if (this.secrets.has(root) && !takesSecrets)
        throw new Mistake('BAD_PLAN', `${root} is secret, so only a call's args can use it.`);
      if (field) this.fields.set(root, (this.fields.get(root) ?? new Set<string>()).add(field));
    }
  }
}
