import type { Token } from '../tokens.ts';

interface Node<T> {
  next: Map<string, Node<T>>;
  entry?: T;
}

/** Something found in the tokens, and the index after it. */
export interface Found<T> {
  entry: T;
  next: number;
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

  /** The longest phrase that starts at `at`. */
  match(tokens: Token[], at: number): Found<T> | undefined {
    let found: Found<T> | undefined;
    let node: Node<T> | undefined = this.root;
    for (let index = at; tokens[index] && (node = node.next.get(tokens[index]!.key)); index++) {
      if (node.entry !== undefined) found = { entry: node.entry, next: index + 1 };
    }
    return found;
  }
}
