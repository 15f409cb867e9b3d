import type { Slot } from '../form/slot.ts';
import type { PhraseList } from '../locale.ts';
import type { Scan } from '../message/scan.ts';
import { shapeAt, type Run } from './runs.ts';

/** Whether the slot takes free text. A choice does too, until its list has been read. */
export function isTextual({ situation }: Scan, slot: Slot): boolean {
  return slot.kind === 'text' && !situation.lists?.[slot.name];
}

/** The words around a run. */
export class Setting {
  /** The index of the run, or of the article before it. */
  readonly lead: number;
  /** The text slots that the label before or after it may mean. */
  readonly labels: Slot[] = [];
  /** Its label is joined to it by "is" or a colon. */
  readonly linked: boolean = false;

  constructor(
    private readonly scan: Scan,
    private readonly run: Run,
  ) {
    const { from, next } = run;
    this.lead = scan.is(from - 1, 'determiner') ? from - 1 : from;
    const changed = [2, 3, 4, 5].some((back) => scan.starts(this.lead - back, 'change'));
    const link =
      scan.follows(this.lead, 'to', 'of') && !changed
        ? -1
        : Math.max(scan.before('link', this.lead), scan.before('naming', this.lead));
    const before = scan.labelBefore(link < 0 ? from : link);
    const copula = scan.after('is', next);
    const afterAt = copula && scan.is(copula, 'determiner') ? copula + 1 : next;
    const after = scan.label(afterAt);
    // In "Pune phone 555" the label has a value of its own.
    const owns =
      after &&
      !scan.isBreak(after.next) &&
      (scan.tokens[after.next]!.kind !== 'word' ||
        scan.starts(after.next, 'link') ||
        shapeAt(scan, after.next) === 'proper');
    if (before && this.tells(before.from, link < 0 ? from : link))
      [this.labels, this.linked] = [before.slots, link >= 0];
    else if (after && !owns && this.tells(afterAt, after.next)) this.labels = after.entry;
    this.labels = this.labels.filter((slot) => isTextual(scan, slot));
  }

  /** In "city of event", "city" says what the value is, and "event" does not. */
  private tells(from: number, next: number): boolean {
    const { scan } = this;
    return (
      scan.form!.labels.match(scan.tokens, from)!.entry.names.length > 0 ||
      next > from + 1 ||
      scan.meaning('slotKinds', from) !== undefined ||
      scan.meaning('slotRoles', from) !== undefined
    );
  }

  follows(...lists: PhraseList[]): boolean {
    return this.scan.follows(this.lead, ...lists);
  }

  /** It is a clause by itself, but for a courtesy or another value. */
  get alone(): boolean {
    const { scan, run } = this;
    const previous = scan.is(run.from - 1, 'and') ? run.from - 2 : run.from - 1;
    const opens =
      run.from === 0 ||
      scan.isBreak(run.from - 1) ||
      scan.markAt[previous] !== undefined ||
      scan.follows(run.from, 'greeting', 'yes', 'acknowledgement');
    const { kind, key = '' } = scan.tokens[run.next] ?? {};
    return (
      opens &&
      (kind !== 'word' ||
        scan.lexicon.valueStarts.has(key) ||
        scan.starts(run.next, 'polite', 'thanks', 'and', 'closing', 'for', 'at'))
    );
  }

  /** It stands where the thing that is wanted does: first, or after an article or "I'd like". */
  get wanted(): boolean {
    const { scan, lead, run } = this;
    return (
      lead < run.from ||
      lead === 0 ||
      scan.isBreak(lead - 1) ||
      this.follows('wanting', 'plainVerb', 'action', 'is', 'for', 'judgement', 'object')
    );
  }

  /** It says what sort the next word is: "Italian food". */
  get attributive(): boolean {
    const { scan, run } = this;
    return scan.isContent(run.next) && !scan.starts(run.next, 'closing', 'preposition', 'correctionCue');
  }
}
