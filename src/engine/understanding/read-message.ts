import type { JsonObject } from '../json.ts';
import { readClause, splitClauses, type Signals } from './acts.ts';
import { fit, heldValue, takesText } from './fit.ts';
import type { Form } from './form.ts';
import { plainAnswer, withTextValues } from './free-text.ts';
import type { Lexicon } from './lexicon.ts';
import { findMentions } from './mentions.ts';
import { OpenQuestion } from './open-question.ts';
import { cutPieces, has, type Piece } from './pieces.ts';
import { holders, place, repeatsHeld } from './placement.ts';
import { carriesMore, splitPassages, unsettles, type Passage } from './questions.ts';
import type { Act, Reading, Situation } from './reading.ts';
import { typed, type Scan } from './scan.ts';
import type { Slot } from './slot.ts';
import { tokenize } from './tokens.ts';

/** A message of more tokens than this is prose, of which the reader could never account for all. */
const MAX_TOKENS = 300;

const COMMANDS: Act[] = ['cancel', 'restart', 'retry', 'repeat', 'skip', 'resume'];

const blank = (): Reading => ({ acts: [], values: {}, doubts: [], aside: '', unread: '' });

/** The text of the pieces, with neighbours kept together as they were typed. */
function textOf(scan: Scan, pieces: Piece[]): string {
  const runs: [number, number][] = [];
  for (const { from, next } of [...new Set(pieces)].sort((a, b) => a.from - b.from)) {
    const last = runs.at(-1);
    if (last?.[1] === from) last[1] = next;
    else runs.push([from, next]);
  }
  return runs.map(([from, next]) => typed(scan, from, next)).join(' ');
}

function passageText(scan: Scan, { pieces }: Passage): string {
  const { next } = pieces.at(-1)!;
  return typed(scan, pieces[0]!.from, next + Number(scan.tokens[next]?.kind === 'stop')).trim();
}

/** Whether a passage only asks for information. */
function isAside(passage: Passage): boolean {
  const { kind, pieces, ending } = passage;
  if (kind === 'question') return !carriesMore(passage);
  const acts = pieces.some(
    (piece) =>
      piece.value ||
      has(piece, 'change', 'vague', 'cancel', 'restart', 'retry', 'repeat', 'skip', 'resume', 'yes'),
  );
  if (kind === 'proposal') return !acts;
  return (
    ending.includes('?') &&
    !acts &&
    !pieces.some((piece) => has(piece, 'approval', 'acknowledgement', 'no', 'greeting', 'hesitation'))
  );
}

function answerWith(scan: Scan, slot: Slot, text: string): Reading {
  const result = slot.accept(text);
  if (!result.ok)
    return { ...blank(), doubts: [{ kind: 'invalid', slot: slot.name, text, expected: result.expected }] };
  return { ...blank(), values: repeatsHeld(scan, slot, result.value) ? {} : { [slot.name]: result.value } };
}

/** In a request, only what may be a value counts as unread. */
function mayCarryValue(scan: Scan, pieces: Piece[], piece: Piece): boolean {
  if (piece.value) return true;
  const at = pieces.indexOf(piece);
  const label = pieces[at - (has(pieces[at - 1], 'link') ? 2 : 1)];
  if (piece.lists.size || !scan.form) return false;
  const open = scan.form.slots.filter((slot) => takesText(slot) && heldValue(scan, slot) === undefined);
  const proper = at > 0 && /^\p{Lu}/u.test(scan.tokens[piece.from]!.text);
  const directed =
    has(pieces[at - 1], 'from', 'to', 'in') && open.some(({ role, kind }) => role || kind === 'place');
  return (
    directed || (proper && open.length > 0) || (has(pieces[at - 1], 'link') && label?.names !== undefined)
  );
}

function readPassages(scan: Scan, passages: Passage[]): Reading {
  const { situation, form } = scan;
  const asides = passages.filter(isAside);
  const spoken = passages
    .filter((passage) => situation.opening || !asides.includes(passage))
    .map((passage) => ({ ...passage, pieces: withTextValues(scan, passage.pieces) }));
  const mentions = spoken.flatMap(({ pieces }) => findMentions(scan, pieces));
  const clauses = spoken.flatMap(({ pieces }) => splitClauses(pieces));
  const all = clauses.flat();
  const editing = all.some((piece) => !piece.used && has(piece, 'change', 'correctionCue', 'no', 'wrong'));
  const focus = clauses
    .filter(
      (clause) =>
        !clause.some((piece) => piece.value) && clause.some((piece) => has(piece, 'change', 'wrong', 'not')),
    )
    .flatMap((clause) => clause.flatMap((piece) => piece.names ?? []));
  const placed = place(scan, mentions, focus, editing);

  const signals: Signals = { acts: new Set(), seen: new Set(), named: [], unread: [] };
  const question = new OpenQuestion(scan);
  for (const clause of clauses) readClause(scan, clause, question, signals);
  const { acts, seen } = signals;
  let { unread } = signals;

  const values: JsonObject = {};
  for (const [name, value] of Object.entries(placed.values)) {
    if (!repeatsHeld(scan, form!.slot(name)!, value)) values[name] = value;
  }
  const doubts = [...placed.doubts];
  const unstated = [...new Set(signals.named)].filter((slot) => !placed.touched.has(slot));
  if (!placed.touched.size || signals.named.length === unstated.length) {
    doubts.push(...unstated.map(({ name }) => ({ kind: 'unstated' as const, slot: name })));
  }
  const gives = Object.keys(values).length > 0 || doubts.length > 0;
  const abstain = (): void => void (unread = unread.length ? unread : all);

  const overwrites = [...placed.touched].some((slot) => heldValue(scan, slot) !== undefined);
  const reviewing = situation.awaiting === 'confirmation' || situation.awaiting === 'change';
  if (gives ? reviewing || overwrites || unstated.length > 0 : seen.has('change') && !mentions.length)
    acts.add('edit');
  if (
    seen.has('condition') ||
    (!gives &&
      seen.has('hesitation') &&
      !acts.has('negate') &&
      !acts.has('edit') &&
      !COMMANDS.some((act) => acts.has(act)))
  )
    acts.add('conditional');
  if (seen.has('condition') && gives) abstain();
  if (asides.length) acts.add('question');

  if (signals.agreement && !gives && !acts.has('conditional')) {
    const restates = (piece: Piece): boolean => {
      const text = typed(scan, piece.from, piece.next);
      const fits = new Map(
        (form?.slots ?? []).flatMap((slot) =>
          [fit(scan, slot, piece.value!, text)].flatMap((result) =>
            result ? [[slot, result] as const] : [],
          ),
        ),
      );
      return holders(scan, { fits }).length > 0;
    };
    const commands = COMMANDS.filter((act) => acts.has(act));
    const trailing =
      has(all.at(-1), 'and', 'link', 'for', 'at', 'from') &&
      !asides.length &&
      all.at(-1)!.next === scan.tokens.length &&
      !has(all.at(-2), 'determiner');
    const wavers = spoken.some(({ ending }) => /\?|\.\./.test(ending));
    const weak = signals.agreement === 'weak';
    if (commands.length) {
      if (!weak && commands.some((act) => act === 'cancel' || act === 'skip')) abstain();
    } else if (seen.has('contrast') && !acts.has('edit') && !acts.has('negate')) acts.add('conditional');
    else if (acts.has('negate') || acts.has('edit')) {
      if (!weak && !seen.has('contrast') && !acts.has('edit')) abstain();
    } else if (weak && (asides.length || seen.has('farewell'))) {
      // "Ok, what does it cost?" takes note, and agrees to nothing yet.
    } else if (wavers || trailing || seen.has('change') || seen.has('correctionCue')) abstain();
    else if (asides.some((aside) => unsettles(scan, aside, restates)))
      unread = [...unread, ...asides.flatMap(({ pieces }) => pieces)];
    else if (!unread.length) acts.add('affirm');
  }

  if (situation.opening) {
    unread = unread.filter((piece) => mayCarryValue(scan, all, piece));
    for (const act of acts) if (act !== 'greeting' && act !== 'question') acts.delete(act);
  } else if (!acts.size && !gives && !mentions.length) abstain();
  return {
    acts: [...acts],
    values,
    doubts,
    aside: asides.map((aside) => passageText(scan, aside)).join(' '),
    unread: textOf(scan, unread),
  };
}

/** Reads a message as far as code can be sure of it. See `Reading.unread` for where it is not. */
export function readMessage(
  text: string,
  form: Form | undefined,
  situation: Situation,
  lexicon: Lexicon,
): Reading {
  const scan: Scan = { text, tokens: tokenize(text), form, situation, lexicon };
  const answering = (situation.awaiting === 'slots' || situation.awaiting === 'change') && !situation.opening;
  const sole = answering && situation.asked.length === 1 ? form?.slot(situation.asked[0]!) : undefined;
  const passages = scan.tokens.length > MAX_TOKENS ? [] : splitPassages(scan, cutPieces(scan));
  const reading = passages.length ? readPassages(scan, passages) : { ...blank(), unread: text.trim() };
  if (!sole || !text.trim()) return reading;

  const decided = !reading.unread;
  if (decided && reading.acts.some((act) => COMMANDS.includes(act))) return reading;
  if (sole.schema['x-verbatim'] === true) return answerWith(scan, sole, text.trim());
  if (sole.kind === 'boolean' && decided && !reading.doubts.length && !Object.keys(reading.values).length) {
    const answer = reading.acts.find((act) => act === 'affirm' || act === 'negate');
    if (!answer || reading.acts.includes('edit')) return reading;
    return {
      ...reading,
      acts: reading.acts.filter((act) => act !== answer),
      values: { [sole.name]: answer === 'affirm' },
    };
  }
  if (!takesText(sole) || (decided && Object.keys(reading.values).length)) return reading;
  const answer = passages.length ? plainAnswer(scan, passages, sole) : undefined;
  return answer === undefined ? reading : answerWith(scan, sole, answer);
}
