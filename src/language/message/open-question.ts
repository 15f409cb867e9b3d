import { LRUCache } from 'lru-cache';
import { isWordOf, type Lexicon } from '../lexicon.ts';
import type { PhraseList } from '../locale.ts';
import type { Situation } from '../reading.ts';
import { spaced, tokenize, type Token } from '../tokens.ts';

/** How much of a question is looked at. */
const MAX_TOKENS = 400;

const topics = new LRUCache<string, Set<string>>({ max: 500 });

/** The question that the user is answering, and the flow that asked it. An answer may take up their words. */
export class OpenQuestion {
  private tokens?: Token[];
  private stems?: Set<string>;
  private shown?: Set<string>;
  private topic?: Set<string>;
  private proposal?: Token[][];

  constructor(
    private readonly situation: Situation,
    private readonly lexicon: Lexicon,
  ) {}

  /** Whether the flow, or its question for a value, has this word. A confirmation's words may be about a fee. */
  isAbout(key: string): boolean {
    const { topic = '', awaiting } = this.situation;
    const stem = this.lexicon.wordForms.stem(key);
    this.topic ??= topics.get(topic);
    if (!this.topic) topics.set(topic, (this.topic = this.stemsOf(tokenize(spaced(topic), MAX_TOKENS))));
    if (this.topic.has(stem)) return true;
    return awaiting === 'slots' && (this.stems ??= this.stemsOf(this.words())).has(stem);
  }

  /** Whether a sentence that says what will be done has this word or number. */
  shows(key: string): boolean {
    if (this.situation.awaiting !== 'confirmation') return false;
    return (this.shown ??= this.stemsOf(this.proposed().flat())).has(this.lexicon.wordForms.stem(key));
  }

  /** Whether the question puts this verb to the user. */
  proposes(key: string): boolean {
    return this.shows(key) && this.proposed().some((sentence) => this.hasVerb(sentence, key));
  }

  /** Whether it proposes to cancel, close or otherwise end something. */
  get ends(): boolean {
    return this.proposed().some((sentence) =>
      sentence.some((word) => this.is(word, 'ending') && this.hasVerb(sentence, word.key)),
    );
  }

  /** A verb opens its sentence or has an object: "cancel your seat" and "cancellation of", but not "cancellation fee". */
  private hasVerb(sentence: Token[], key: string): boolean {
    const { stem } = this.lexicon.wordForms;
    return sentence.some((word, at) => {
      if (word.kind !== 'word' || stem(word.key) !== stem(key) || this.is(sentence[at - 1], 'determiner'))
        return false;
      const next = sentence[at + 1];
      if (this.is(next, 'determiner', 'of', 'it')) return true;
      return (
        word.key === key &&
        (at === 0 || this.is(sentence[at - 1], 'functionWord') || sentence[at - 1]!.kind !== 'word')
      );
    });
  }

  /** The sentences that say what will be done: not those that offer a choice or a way out. */
  private proposed(): Token[][] {
    if (this.proposal) return this.proposal;
    this.proposal = [];
    if (this.situation.awaiting !== 'confirmation') return this.proposal;
    const words = this.words();
    let first = 0;
    for (const [at, { kind, key }] of words.entries()) {
      if (kind !== 'stop' && at < words.length - 1) continue;
      const sentence = words.slice(first, at + 1);
      first = at + 1;
      if (!sentence.some((word) => this.is(word, 'instruction', 'condition'))) this.proposal.push(sentence);
      // What follows the question mark is advice on how to answer.
      if (key.includes('?') && this.proposal.flat().length > 2) break;
    }
    return this.proposal;
  }

  private words(): Token[] {
    return (this.tokens ??= tokenize(this.situation.question, MAX_TOKENS, this.lexicon.wordForms.expand));
  }

  private stemsOf(tokens: Token[]): Set<string> {
    return new Set(tokens.map(({ key }) => this.lexicon.wordForms.stem(key)));
  }

  private is(token: Token | undefined, ...lists: PhraseList[]): boolean {
    return lists.some((list) => isWordOf(this.lexicon, list, token?.key));
  }
}
