import { Alias, isAlias, visit, type Document } from 'yaml';

type Target = NonNullable<ReturnType<Alias['resolve']>>;

/**
 * Finds every alias's anchor in one walk. The library would search the document for each, which takes quadratic time.
 * It still does the rest, such as refusing aliases that multiply. A copy of the document needs a call of its own.
 */
export function linkAliases(document: Document): void {
  const anchored = new Map<string, Target>();
  visit(document, {
    Node(_key, node) {
      if (!isAlias(node)) return void (node.anchor && anchored.set(node.anchor, node));
      const target = anchored.get(node.source);
      node.resolve = (_document, context) => {
        if (!target || !context) return target;
        context.aliasResolveCache = [target];
        return Alias.prototype.resolve.call(node, document, context);
      };
    },
  });
}
