import { touches, type Token } from './tokens.ts';

interface Node<T> {
  next: Map<string, Node<T>>;
  entry?: T;
}

/** Phrases of one or more words, each with an entry, looked up by longest match. */
export class Phrases<T> {
  private readonly root: Node<T> = { next: new Map() };

  /** The entry of a phrase, created if it is new. */
  entry(keys: string[], create: () => T): T {
    let node = this.root;
    for (const key of keys) {
      if (!node.next.has(key)) node.next.set(key, { next: new Map() });
      node = node.next.get(key)!;
    }
    return (node.entry ??= create());
  }

  word(key: string): T | undefined {
    return this.root.next.get(key)?.entry;
  }

  /** The longest phrase that starts at `at`, and the index after it. A hyphen may stand for a space. */
  match(tokens: Token[], at: number): { entry: T; next: number } | undefined {
    let found: { entry: T; next: number } | undefined;
    let node: Node<T> | undefined = this.root;
    for (let index = at; index < tokens.length; index++) {
      const { key } = tokens[index]!;
      if (key === '-' && index > at && touches(tokens, index)) continue;
      node = node.next.get(key);
      if (!node) break;
      if (node.entry) found = { entry: node.entry, next: index + 1 };
    }
    return found;
  }
}
