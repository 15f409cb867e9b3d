import type { ActList } from './lexicon.ts';
import { has, isUnknown, type Piece } from './pieces.ts';
import type { Scan } from './scan.ts';
import { tokenize, type Token } from './tokens.ts';

/** Whether `longer` is the word, or the word with an ending, as "booking" is of "book". */
function akin(word: string, longer: string): boolean {
  if (word === longer) return true;
  const [stem, ending] = word.length > 4 ? [word.slice(0, -1), 6] : [word, 3];
  return word.length > 2 && longer.startsWith(stem) && longer.length - word.length <= ending;
}

/** The question that the user is answering, whose words the answer may take up. */
export class OpenQuestion {
  private readonly scan: Scan;
  private tokens?: Token[];
  private proposal?: Token[];

  constructor(scan: Scan) {
    this.scan = scan;
  }

  private words(): Token[] {
    return (this.tokens ??= tokenize(this.scan.situation.question));
  }

  private is(token: Token | undefined, ...lists: ActList[]): boolean {
    const found = token?.kind === 'word' ? this.scan.lexicon.acts.word(token.key) : undefined;
    return found !== undefined && lists.some((list) => found.has(list));
  }

  /** The sentences that say what will be done: not those that offer a choice or a way out. */
  private proposed(): Token[] {
    if (this.proposal) return this.proposal;
    const words = this.words();
    const proposal: Token[] = [];
    let first = 0;
    for (const [at, { kind, key }] of words.entries()) {
      if (kind !== 'stop' && at < words.length - 1) continue;
      const sentence = words.slice(first, at + 1);
      first = at + 1;
      if (!sentence.some((word) => this.is(word, 'or', 'instruction', 'condition')))
        proposal.push(...sentence);
      // What follows the question mark is advice on how to answer.
      if (key.includes('?') && proposal.length > 2) break;
    }
    return (this.proposal = proposal);
  }

  mentions(piece: Piece): boolean {
    const { key, kind } = this.scan.tokens[piece.from]!;
    return kind === 'word' && this.words().some((word) => akin(key, word.key) || key === `${word.key}s`);
  }

  /** Whether the question puts this very action or thing to the user. */
  proposes(piece: Piece): boolean {
    const { key } = this.scan.tokens[piece.from]!;
    if (piece.next > piece.from + 1) return false;
    return this.proposed().some((word, at, words) => {
      if (!akin(key, word.key)) return false;
      if (!has(piece, 'cancel', 'restart')) return true;
      // "Cancel your order" and "cancellation of" propose it; "the cancellation fee" does not.
      const next = words[at + 1];
      if (this.is(next, 'determiner', 'of')) return true;
      const verb = word.key === key && next !== undefined && next.kind !== 'stop';
      const asks =
        words
          .slice(at)
          .find(({ kind }) => kind === 'stop')
          ?.key.includes('?') === true;
      return verb && (asks || next.kind !== 'word' || this.scan.form?.terms.word(next.key) !== undefined);
    });
  }

  /** Whether the piece at `at` orders what the question proposes: "book it", "cancel the order", "yes, cancel". */
  ordered(clause: Piece[], at: number): boolean {
    const [before, piece, after] = [clause[at - 1], clause[at]!, clause[at + 1]];
    const verb =
      has(piece, 'action', 'aroundValues', 'cancel', 'restart') ||
      isUnknown(piece) ||
      piece.names !== undefined;
    const object = has(after, 'determiner') || (after?.names !== undefined && !piece.names);
    const answered = has(piece, 'cancel') && has(before, 'yes', 'not');
    // After its subject a verb tells of something, and orders nothing: "they sent it".
    const told = has(before, 'determiner', 'subject') && !has(piece, 'cancel');
    return verb && (object || answered) && !told && this.proposes(piece);
  }
}
