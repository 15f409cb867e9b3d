import { has, isUnknown, type Piece } from './pieces.ts';
import type { Scan } from './scan.ts';
import { tokenize, type Token } from './tokens.ts';

/** Whether one word is the other with an ending, as "booking" is of "book". */
function akin(word: string, other: string): boolean {
  if (word === other) return true;
  const stem = word.length > 4 ? word.slice(0, -1) : word;
  return word.length > 2 && other.startsWith(stem) && other.length - word.length <= (word.length > 4 ? 6 : 3);
}

/** The question that the user is answering, whose words the answer may take up. */
export class OpenQuestion {
  private readonly scan: Scan;
  private words?: Token[];
  private proposed?: Set<string>;

  constructor(scan: Scan) {
    this.scan = scan;
  }

  private all(): Token[] {
    return (this.words ??= tokenize(this.scan.situation.question));
  }

  mentions(piece: Piece): boolean {
    const { key, kind } = this.scan.tokens[piece.from]!;
    return (
      kind === 'word' &&
      this.all().some(
        (word) => akin(key, word.key) || (akin(word.key, key) && key.length - word.key.length === 1),
      )
    );
  }

  /** Whether the question puts this very action to the user, and not as one of two or as a way out. */
  proposes(piece: Piece): boolean {
    if (!this.proposed) {
      const proposed = (this.proposed = new Set());
      const words = this.all();
      let sentence: string[] = [];
      let plain = true;
      for (const [at, { key, kind }] of words.entries()) {
        const lists = this.scan.lexicon.acts.word(key);
        if (kind === 'word' && (lists?.has('or') || lists?.has('instruction') || lists?.has('condition')))
          plain = false;
        if (kind === 'word' && words[at + 1]?.kind !== 'stop') sentence.push(key);
        if (kind !== 'stop' && at < words.length - 1) continue;
        if (plain) sentence.forEach((word) => proposed.add(word));
        // What follows the question mark is advice on how to answer.
        if (key.includes('?') && proposed.size > 1) break;
        [sentence, plain] = [[], true];
      }
    }
    const { key } = this.scan.tokens[piece.from]!;
    return piece.next === piece.from + 1 && [...this.proposed].some((word) => akin(key, word));
  }

  /** Whether the piece at `at` orders what the question proposes: "book it", "cancel the order". */
  ordered(pieces: Piece[], at: number): boolean {
    const piece = pieces[at]!;
    const verb = has(piece, 'action', 'cancel', 'restart') || isUnknown(piece) || piece.names !== undefined;
    const [before, after] = [pieces[at - 1], pieces[at + 1]];
    const object =
      has(after, 'determiner') ||
      after?.names ||
      (has(piece, 'cancel') &&
        has(
          pieces.slice(Math.max(0, at - 3), at).findLast((word) => !word.mark && !has(word, 'polite', 'and')),
          'yes',
          'not',
        ));
    return verb && Boolean(object) && !has(before, 'determiner') && this.proposes(piece);
  }
}
