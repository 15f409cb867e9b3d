/** Decides which free-text slot a run of words suits, from its shape and from the words around it. */
import type { Slot } from '../form/slot.ts';
import type { Found } from '../grammar/phrases.ts';
import type { Scan } from '../message/scan.ts';
import { among, type Fit } from '../values/fit.ts';
import { addressAt } from './addresses.ts';
import { likenessToName } from './people.ts';
import { isPerson, isPlace, runAt, shapeAt, type Run, type RunKind } from './runs.ts';

/** How strongly a run is tied to a slot. Below `FRAMED`, it is sure only of a slot that was asked for. */
const [NONE, POSSIBLE, LIKELY, FRAMED, LABELLED] = [0, 1, 2, 3, 4];

interface Suit {
  slot: Slot;
  next: number;
  strength: number;
  loose: boolean;
}

/** The words around a run. */
class Setting {
  /** The index of the run, or of the article before it. */
  readonly lead: number;
  readonly labels: Slot[];
  /** Its label is joined to it by "is" or a colon. */
  readonly linked: boolean;

  constructor(
    private readonly scan: Scan,
    private readonly run: Run,
  ) {
    const { from, next } = run;
    this.lead = scan.is(from - 1, 'determiner') ? from - 1 : from;
    const link = Math.max(scan.before('link', this.lead), scan.before('naming', this.lead));
    const before = scan.labelBefore(link < 0 ? from : link)?.slots;
    const tail = scan.after('is', next);
    const after = scan.label(tail && scan.is(tail, 'determiner') ? tail + 1 : next);
    // In "Pune, phone 555" and "Pune phone 555" the label has a value of its own.
    const free =
      after &&
      (scan.isBreak(after.next) ||
        (scan.tokens[after.next]!.kind === 'word' &&
          !scan.starts(after.next, 'link') &&
          shapeAt(scan, after.next) !== 'proper'));
    this.labels = (before ?? (free ? after.entry : [])).filter((slot) => isTextual(scan, slot));
    this.linked = before !== undefined && link >= 0;
  }

  follows(...lists: Parameters<Scan['follows']>[1][]): boolean {
    return this.scan.follows(this.lead, ...lists);
  }

  /** It is a clause by itself, but for a courtesy or a typed value. */
  get alone(): boolean {
    const { scan, run } = this;
    const opens =
      run.from === 0 ||
      scan.isBreak(run.from - 1) ||
      scan.follows(run.from, 'greeting', 'yes', 'acknowledgement', 'and') ||
      scan.markAt[run.from - 1];
    const { kind, key } = scan.tokens[run.next] ?? {};
    const closes =
      scan.isBreak(run.next) ||
      kind !== 'word' ||
      scan.lexicon.valueStarts.has(key!) ||
      scan.starts(run.next, 'polite', 'thanks', 'and', 'closing', 'for', 'at');
    return Boolean(opens) && closes;
  }

  /** It says what sort the next word is: "Italian food". */
  get attributive(): boolean {
    const { scan, run } = this;
    return scan.isContent(run.next) && !scan.starts(run.next, 'closing', 'preposition', 'correctionCue');
  }
}

/** A choice whose list has not been read is taken as text, unless its name says that it is a date or a time. */
function isTextual({ situation }: Scan, slot: Slot): boolean {
  const list = situation.lists?.[slot.name];
  return slot.kind === 'text' && (list === undefined || list === null);
}

function strengthOf(scan: Scan, slot: Slot, kind: RunKind, run: Run, setting: Setting): number {
  const asked = scan.asked.includes(slot);
  const { shape } = run;
  const marked = shape !== 'plain';
  if (setting.labels.length > 0) {
    if (!setting.labels.includes(slot)) return NONE;
    if (shape === 'proper' || setting.linked || (asked && marked)) return LABELLED;
  }
  const directed = slot.role !== undefined && setting.follows(slot.role);
  const placed = setting.follows('placeLead') || run.regional;
  if (kind === 'option') {
    if (
      directed ||
      (setting.follows('to') && !setting.follows('request') && !scan.follows(setting.lead - 1, 'request'))
    )
      return FRAMED;
    const object =
      setting.lead === 0 || scan.isTopic(setting.lead - 1) || setting.follows('action', 'selfFrame');
    return object && (shape === 'proper' || setting.lead < run.from) ? LIKELY : NONE;
  }
  if (isPerson(kind)) {
    if (kind !== 'person' && setting.follows('nameFrame')) return LABELLED;
    if (!likenessToName(scan, run)) return NONE;
    if (directed && marked) return FRAMED;
    if (kind === 'person') return asked ? LIKELY : shape === 'proper' && !placed ? POSSIBLE : NONE;
    const introduced = setting.follows('selfFrame') && marked && !setting.attributive;
    return introduced || (asked && setting.alone)
      ? LIKELY
      : asked &&
          shape === 'proper' &&
          setting.follows('for', 'bound') &&
          scan.isBreak(run.next) &&
          !setting.follows('wanting')
        ? POSSIBLE
        : NONE;
  }
  if (isPlace(kind)) {
    const previous = scan.isPause(run.from - 1) ? scan.markAt[run.from - 2] : undefined;
    if (previous?.isAddress && kind !== 'address' && marked) return FRAMED;
    if (marked && (placed || setting.follows('from', 'to')))
      return kind === 'region' && !asked ? POSSIBLE : FRAMED;
    if (asked) return marked || setting.alone || placed ? LIKELY : NONE;
    return shape === 'proper' && setting.follows('at') ? POSSIBLE : NONE;
  }
  if (marked && (directed || setting.follows('naming'))) return FRAMED;
  if (placed && !asked) return NONE;
  if (kind === 'maker') {
    const { text } = scan.tokens[run.next - 1]!;
    const owns = scan.lexicon.wordForms.withoutPossessive(text) !== text;
    if (shape === 'proper' && (owns || setting.follows('makerLead', 'from'))) return FRAMED - 0.25;
  }
  if (asked) return LIKELY + (setting.attributive === (kind === 'category') ? 0.25 : 0) - (marked ? 0 : 0.5);
  const short = run.next === run.from + 1;
  if (kind === 'category' && setting.attributive && short)
    return marked ? LIKELY : scan.situation.opening ? POSSIBLE - 0.5 : NONE;
  if (shape !== 'proper' || setting.follows('selfFrame', 'nameFrame')) return NONE;
  if (kind === 'category') return POSSIBLE + (short ? 0.25 : -0.25);
  return (
    POSSIBLE + (kind === 'maker' && run.next === run.from + 2 ? 0.1 : 0) + (setting.follows('at') ? 0.5 : 0)
  );
}

function asAddress(scan: Scan, slot: Slot, at: number): Suit | undefined {
  const { textKind } = slot;
  if (textKind !== 'address' && textKind !== 'place') return undefined;
  const parts = scan.form!.slots.some((one) => one.kind === 'text' && one.textKind === 'town');
  const found = addressAt(scan, at, !parts && (textKind === 'address' || scan.asked.length < 2));
  if (!found) return undefined;
  const { entry, next } = found;
  if (entry.evident) return { slot, next, strength: LABELLED, loose: false };
  if (textKind === 'address' && scan.asked.includes(slot))
    return { slot, next, strength: FRAMED, loose: false };
  const headed = scan.tokens[at]!.kind === 'digits' && shapeAt(scan, at + 1) === 'proper';
  return headed && (scan.asked.includes(slot) || scan.follows(at, 'to', 'at'))
    ? { slot, next, strength: FRAMED, loose: true }
    : undefined;
}

function suitOf(scan: Scan, slot: Slot, at: number): Suit | undefined {
  const address = asAddress(scan, slot, at);
  const kind = scan.situation.lists?.[slot.name] === null ? 'option' : slot.textKind;
  if (address || kind === 'remark') return address;
  const asked = scan.asked.includes(slot);
  const places = scan.form!.slots.filter((one) => one.kind === 'text' && isPlace(one.textKind));
  const listed =
    scan.asked.filter((one) => one.kind === 'text').length > 1 && !scan.follows(at, 'preposition');
  const run = runAt(
    scan,
    at,
    kind,
    isPlace(kind) && !listed && !places.some(({ textKind }) => textKind === 'region'),
  );
  if (!run) return undefined;
  if (kind === 'category' && run.shape === 'plain') {
    // In "a good fantasy film" the first word judges the thing and the last is the thing.
    if (scan.is(at, 'judgement')) return undefined;
    if (run.next > at + 1 && !scan.isTopic(run.next)) run.next--;
  }
  const setting = new Setting(scan, run);
  const strength = strengthOf(scan, slot, kind, run, setting);
  if (strength === NONE) return undefined;
  const doubtful = isPerson(kind)
    ? strength < LABELLED && (strength === POSSIBLE || likenessToName(scan, run) !== 'sure')
    : run.shape === 'plain' &&
      strength < LABELLED &&
      (isPlace(kind) || kind === 'title' || kind === 'maker'
        ? !(
            setting.alone &&
            /^\p{Lu}/u.test(scan.tokens[at]!.text) &&
            !scan.lexicon.wordForms.isInflected(scan.key(at))
          )
        : !setting.alone && kind !== 'option' && !scan.isTopic(run.next));
  const loose =
    doubtful ||
    (kind === 'address' && strength < LABELLED) ||
    (strength < FRAMED && !asked && kind !== 'option');
  return { slot, next: run.next, strength: strength + (asked ? 0.5 : 0), loose };
}

/** The free-text slots that the words at `at` suit best. */
export function findText(
  scan: Scan,
  at: number,
): Found<{ fits: Map<Slot, Fit>; isAddress: boolean; framed: boolean }> | undefined {
  const suits = scan.form!.slots.flatMap((slot) =>
    isTextual(scan, slot) ? (suitOf(scan, slot, at) ?? []) : [],
  );
  const [best] = suits.sort((a, b) => b.strength - a.strength || b.next - a.next);
  if (!best) return undefined;
  const { next, strength } = best;
  const fits = new Map<Slot, Fit>();
  for (const { slot, loose } of suits.filter(
    (suit) =>
      suit.next === next &&
      suit.strength >= strength - 0.5 &&
      (suit.strength === strength || strength >= FRAMED),
  )) {
    const typed = scan.typed(at, next);
    const owner = slot.textKind === 'maker' || slot.textKind === 'person';
    fits.set(slot, among(slot, [owner ? scan.lexicon.wordForms.withoutPossessive(typed) : typed], loose));
  }
  const isAddress = asAddress(scan, best.slot, at) !== undefined;
  return { entry: { fits, isAddress, framed: strength >= FRAMED }, next };
}
