/** How well a run of words suits each free-text slot, from its shape and from the words around it. */
import type { Slot } from '../form/slot.ts';
import type { Scan } from '../message/scan.ts';
import { addressAt } from './addresses.ts';
import { likenessToName } from './people.ts';
import { isCapital, isPerson, isPlace, opensClause, runAt, shapeAt, type Run, type RunKind } from './runs.ts';
import { isTextual, Setting } from './setting.ts';

/** How strongly a run is tied to a slot. Below `FRAMED`, it is sure only of a slot that was asked for. */
const [NONE, POSSIBLE, LIKELY] = [0, 10, 20];
export const FRAMED = 30;
const LABELLED = 40;
/** What it adds that the slot was asked for, and what a small clue adds. */
const [ASKED, CLUE] = [5, 2];

export interface Suit {
  slot: Slot;
  next: number;
  strength: number;
  loose: boolean;
  isAddress?: boolean;
  /** The run is a clause by itself, as in a list of answers. */
  alone?: boolean;
}

interface Candidate {
  scan: Scan;
  slot: Slot;
  kind: RunKind;
  run: Run;
  setting: Setting;
  asked: boolean;
  /** It has a capital, or is in no dictionary. */
  marked: boolean;
  /** It follows the "from" or "to" that is the slot's role. */
  directed: boolean;
}

function asOption({ scan, run, setting, directed }: Candidate): number {
  if (directed || (setting.follows('to') && !scan.follows(setting.lead - 1, 'request'))) return FRAMED;
  const object =
    setting.lead === 0 || scan.isTopic(setting.lead - 1) || setting.follows('action', 'selfFrame');
  return object && (run.shape === 'proper' || setting.lead < run.from) ? LIKELY : NONE;
}

function asPerson({ scan, kind, run, setting, asked, marked, directed }: Candidate): number {
  if (kind !== 'person' && setting.follows('nameFrame')) return LABELLED;
  if (!likenessToName(scan, run)) return NONE;
  if (directed && marked) return FRAMED;
  const proper = run.shape === 'proper' && !setting.follows('placeLead');
  if (kind === 'person') return asked ? LIKELY : proper ? POSSIBLE : NONE;
  if ((setting.follows('selfFrame') && marked && !setting.attributive) || (asked && setting.alone))
    return LIKELY;
  const whole = proper && run.next > run.from + 1 && scan.isBreak(run.next);
  return whole && setting.follows('inNameOf') && !setting.follows('wanting') ? POSSIBLE : NONE;
}

function asPlace({ scan, kind, run, setting, asked, marked, slot }: Candidate): number {
  const indefinite = setting.lead < run.from && !scan.meaning('article', setting.lead);
  if (indefinite) return NONE;
  const previous = scan.isPause(run.from - 1) ? scan.markAt[run.from - 2] : undefined;
  if (previous?.isAddress && kind !== 'address' && marked) return FRAMED;
  const placed = setting.follows('placeLead') || run.regional === true;
  const travels = setting.follows('from', 'to');
  if (marked && (placed || (travels && (asked || slot.role))))
    return kind === 'region' && !asked ? POSSIBLE : FRAMED;
  if (!asked)
    return run.shape === 'proper' && (travels || setting.follows('at'))
      ? POSSIBLE + (travels ? LIKELY / 2 : 0)
      : NONE;
  if (marked) return LIKELY - (setting.attributive ? 2 * CLUE : 0);
  return setting.alone || ((placed || travels) && setting.lead === run.from) ? POSSIBLE : NONE;
}

function asThing({ scan, kind, run, setting, asked, marked, directed }: Candidate): number {
  if (marked && (directed || setting.follows('naming'))) return FRAMED;
  const proper = run.shape === 'proper';
  const { text } = scan.tokens[run.next - 1]!;
  const owns = scan.lexicon.wordForms.withoutPossessive(text) !== text;
  if (kind === 'maker' && proper && (owns || setting.follows('makerLead', 'from'))) return FRAMED - 1;
  if (setting.follows('placeLead') || (setting.follows('selfFrame', 'nameFrame') && !asked)) return NONE;
  const words = run.next - run.from;
  const sort = kind === 'category' && setting.attributive;
  if (!marked) {
    const verb = words === 1 && scan.lexicon.wordForms.isInflected(scan.key(run.from)) && !setting.alone;
    if (!setting.wanted || verb) return NONE;
    return asked
      ? POSSIBLE + (sort || setting.alone ? CLUE : 0)
      : sort && words === 1 && scan.situation.opening
        ? POSSIBLE / 2
        : NONE;
  }
  if (asked) return LIKELY + (sort ? CLUE : 0) + (proper ? 1 : 0);
  if (sort && words <= 2) return words === 1 ? LIKELY : POSSIBLE + 1;
  if (!proper) return NONE;
  if (kind === 'category') return POSSIBLE + (words === 1 ? CLUE : -CLUE);
  return POSSIBLE + (kind === 'maker' && words === 2 ? CLUE : 0) + (setting.follows('at') ? 2 * CLUE : 0);
}

function strengthOf(candidate: Candidate): number {
  const { slot, kind, run, setting, asked, marked } = candidate;
  if (setting.labels.length > 0) {
    if (!setting.labels.includes(slot)) return NONE;
    if (run.shape === 'proper' || setting.linked || (asked && marked)) return LABELLED;
  }
  return (kind === 'option' ? asOption : isPerson(kind) ? asPerson : isPlace(kind) ? asPlace : asThing)(
    candidate,
  );
}

/** Whether the name may be longer than the run: "the Hotel Regina" before it, "Mamma Mia! Live" after it. */
function mayBeCutShort(scan: Scan, { from, next }: Run): boolean {
  const capitalBefore = from > 1 && isCapital(scan, from - 1) && !scan.isBreak(from - 2);
  const capitalAfterMark = scan.key(next) === '!' && isCapital(scan, next + 1) && scan.isContent(next + 1);
  return (capitalBefore && !scan.markAt[from - 1]) || capitalAfterMark;
}

/** In "Departing Leeds" the first capital may only be the sentence's. */
function mayOpenWithVerb(scan: Scan, { from, next }: Run): boolean {
  const { familiarity, isInflected } = scan.lexicon.wordForms;
  const key = scan.key(from);
  return opensClause(scan, from) && next > from + 1 && isInflected(key) && familiarity(key) !== undefined;
}

/** "Something with Tom Hanks" and "Adele's Hello" hold a name that is not the thing's own. */
function mayOnlyDescribe(scan: Scan, { from, next }: Run, setting: Setting): boolean {
  const { withoutPossessive } = scan.lexicon.wordForms;
  const owned = scan.tokens.slice(from, next - 1).some(({ text }) => withoutPossessive(text) !== text);
  if (owned && scan.form!.slots.some(({ textKind }) => textKind === 'maker')) return true;
  return setting.follows('with') && !setting.follows('wanting', 'plainVerb');
}

/** Whether the run is at best a guess at the slot's value. */
function isLoose({ scan, kind, run, setting, asked, marked }: Candidate, strength: number): boolean {
  if (mayBeCutShort(scan, run) || mayOpenWithVerb(scan, run)) return true;
  // A label may be part of the name that it touches, as in "New York city".
  if (strength >= LABELLED) return kind !== 'category' && setting.labels.length > 0 && !!scan.label(run.next);
  if (kind === 'option') return false;
  if (kind === 'address' || (strength < FRAMED && !asked)) return true;
  if (isPerson(kind)) return strength === POSSIBLE || likenessToName(scan, run) !== 'sure';
  if (marked) return !isPlace(kind) && mayOnlyDescribe(scan, run, setting);
  if (kind === 'category' || kind === 'other')
    return !setting.alone && !scan.isTopic(run.next) && !scan.isBreak(run.next);
  // A thing may be called by ordinary words, as "desk lamps" is. A place or a maker needs a capital.
  const named = isCapital(scan, run.from) || (kind === 'title' && run.from === 0);
  return !(setting.alone && named && !scan.lexicon.wordForms.isInflected(scan.key(run.from)));
}

function asAddress(scan: Scan, slot: Slot, at: number): Suit | undefined {
  const { textKind } = slot;
  if (textKind !== 'address' && textKind !== 'place') return undefined;
  const inParts = scan.form!.slots.some((one) => one.kind === 'text' && one.textKind === 'town');
  const found = addressAt(scan, at, !inParts && (textKind === 'address' || scan.asked.length < 2));
  if (!found) return undefined;
  const asked = scan.asked.includes(slot);
  const suit = { slot, next: found.next, isAddress: true };
  if (found.entry.evident) return { ...suit, strength: LABELLED + (asked ? ASKED : 0), loose: false };
  if (textKind === 'address' && asked) return { ...suit, strength: FRAMED + ASKED, loose: false };
  const headed = scan.tokens[at]!.kind === 'digits' && shapeAt(scan, at + 1) === 'proper';
  return headed && (asked || scan.follows(at, 'to', 'at'))
    ? { ...suit, strength: FRAMED, loose: true }
    : undefined;
}

/** In "some good fantasy films" the word before the sort judges the thing, and the word after it is the thing. */
function asSort(scan: Scan, run: Run): Run | undefined {
  if (scan.is(run.from, 'judgement')) return undefined;
  const last = run.next - 1;
  const ordinary = scan.lexicon.wordForms.familiarity(scan.key(last)) && !scan.tokens[last]!.hyphenated;
  const head =
    run.shape === 'proper'
      ? scan.isTopic(last) || scan.label(last)
      : ordinary && !scan.isTopic(run.next) && scan.tokens.length > 2;
  return last > run.from && head ? { ...run, next: last, shape: shapeAt(scan, run.from)! } : run;
}

function suitOf(scan: Scan, slot: Slot, at: number): Suit | undefined {
  const address = asAddress(scan, slot, at);
  const kind = scan.situation.lists?.[slot.name] === null ? 'option' : slot.textKind;
  if (address || kind === 'remark') return address;
  const hasRegion = scan.form!.slots.some(({ textKind }) => textKind === 'region');
  const listed =
    scan.asked.filter((one) => one.kind === 'text').length > 1 && !scan.follows(at, 'preposition');
  const whole = runAt(scan, at, kind, isPlace(kind) && !listed && !hasRegion);
  const run = whole && kind === 'category' ? asSort(scan, whole) : whole;
  if (!run) return undefined;
  const setting = new Setting(scan, run);
  const asked = scan.asked.includes(slot);
  const directed = slot.role !== undefined && setting.follows(slot.role);
  const candidate: Candidate = {
    scan,
    slot,
    kind,
    run,
    setting,
    asked,
    marked: run.shape !== 'plain',
    directed,
  };
  const strength = strengthOf(candidate);
  if (strength === NONE) return undefined;
  const bonus = (asked ? ASKED : 0) + (directed && strength < LABELLED ? 2 * ASKED : 0);
  return {
    slot,
    next: run.next,
    strength: strength + bonus,
    loose: isLoose(candidate, strength) || (run.next < whole!.next && isCapital(scan, run.next)),
    alone: setting.alone,
  };
}

/** The slots that the words at `at` suit, the best first. All take the same words as the best does. */
export function suitsAt(scan: Scan, at: number): Suit[] {
  const suits = scan.form!.slots.flatMap((slot) =>
    isTextual(scan, slot) ? (suitOf(scan, slot, at) ?? []) : [],
  );
  suits.sort((a, b) => b.strength - a.strength || b.next - a.next);
  return suits.filter(({ next }) => next === suits[0]!.next);
}
