import { COMMANDS, readClause, splitClauses, type Signals } from './clauses.ts';
import { heldValue, takesText } from './fit.ts';
import type { Form } from './form.ts';
import { plainAnswer, withTextValues } from './free-text.ts';
import type { Lexicon } from './lexicon.ts';
import { findMentions, type Mention } from './mentions.ts';
import { OpenQuestion } from './open-question.ts';
import { cutPieces, has, type Piece } from './pieces.ts';
import { place, repeatsHeld, type Placement } from './placement.ts';
import { isAside, splitPassages, type Passage } from './questions.ts';
import type { Doubt, Reading, Situation } from './reading.ts';
import { typed, type Scan } from './scan.ts';
import type { Slot } from './slot.ts';
import { tokenize } from './tokens.ts';
import { weigh } from './verdict.ts';

/** A message of more tokens than this is prose, which is left unread. This also bounds the work on one. */
const MAX_TOKENS = 200;

const blank = (): Reading => ({ acts: [], values: {}, doubts: [], aside: '', unread: '' });

/** The text of the pieces, with neighbours kept together as they were typed. */
function textOf(scan: Scan, pieces: Piece[]): string {
  const runs: [from: number, next: number][] = [];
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

/** Whether a leftover of a request may be a value, and is not just the wording of the request. */
function mayCarryValue(scan: Scan, pieces: Piece[], piece: Piece): boolean {
  if (piece.value) return true;
  if (piece.lists.size || !scan.form) return false;
  const at = pieces.indexOf(piece);
  const before = pieces[at - 1];
  const open = scan.form.slots.filter((slot) => takesText(slot) && heldValue(scan, slot) === undefined);
  const proper = before?.next === piece.from && /^\p{Lu}/u.test(scan.tokens[piece.from]!.text);
  const directed = has(before, 'from', 'to', 'in') && open.some(({ role, kind }) => role || kind === 'place');
  return (
    directed || (proper && open.length > 0) || (has(before, 'link') && pieces[at - 2]?.names !== undefined)
  );
}

function placeValues(scan: Scan, mentions: Mention[], clauses: Piece[][]): Placement {
  const editing = clauses.some((clause) =>
    clause.some((piece) => !piece.used && has(piece, 'change', 'correctionCue', 'no', 'wrong')),
  );
  const focus = clauses
    .filter(
      (clause) =>
        !clause.some(({ value }) => value) && clause.some((piece) => has(piece, 'change', 'wrong', 'not')),
    )
    .flatMap((clause) => clause.flatMap(({ names }) => names ?? []));
  // In "from the 4th to the 10th of June" one date places the other, which is left unread.
  const dates = mentions.filter(({ piece, stance }) => piece.value?.kind === 'date' && stance !== 'negated');
  const leans = ({ piece: { value }, stance }: Mention): boolean =>
    dates.length > 1 && stance !== 'negated' && value?.kind === 'date' && value.loose === true;
  return place(
    scan,
    mentions.filter((mention) => !leans(mention)),
    [...new Set(focus)],
    editing,
  );
}

function readPassages(scan: Scan, passages: Passage[]): Reading {
  const { situation, form } = scan;
  const asides = passages.filter((passage) => isAside(scan, passage));
  const spoken = passages
    .filter((passage) => situation.opening || !asides.includes(passage))
    .map((passage) => ({ ...passage, pieces: withTextValues(scan, passage.pieces) }));
  const mentions: Mention[] = [];
  const clauses: Piece[][] = [];
  for (const { pieces } of spoken) mentions.push(...findMentions(scan, pieces));
  for (const { pieces } of spoken) clauses.push(...splitClauses(pieces));
  const placed = placeValues(scan, mentions, clauses);

  const signals: Signals = { acts: new Set(), seen: new Set(), named: [], unread: [] };
  const question = new OpenQuestion(scan);
  for (const clause of clauses) readClause(scan, clause, question, signals);

  const values = Object.fromEntries(
    Object.entries(placed.values).filter(([name, value]) => !repeatsHeld(scan, form!.slot(name)!, value)),
  );
  const unstated = new Set(
    signals.named.filter((slots) => !slots.some((slot) => placed.touched.has(slot))).flat(),
  );
  const doubts = [
    ...placed.doubts,
    ...[...unstated].map(({ name }): Doubt => ({ kind: 'unstated', slot: name })),
  ];
  const gives = Object.keys(values).length > 0 || doubts.length > 0;
  const reviewing = situation.awaiting === 'confirmation' || situation.awaiting === 'change';
  const overwrites = [...placed.touched].some(
    (slot) => heldValue(scan, slot) !== undefined && !(slot.name in placed.values && !(slot.name in values)),
  );
  const edits = gives
    ? reviewing || overwrites || unstated.size > 0
    : signals.seen.has('change') && !mentions.length;
  const clear = weigh(scan, { spoken, asides, gives, edits }, signals);

  const aside = asides.map((passage) => passageText(scan, passage)).join(' ');
  if (situation.opening) {
    const pieces = clauses.flat();
    const acts = [...signals.acts].filter((act) => act === 'greeting' || act === 'question');
    const unread = textOf(
      scan,
      signals.unread.filter((piece) => mayCarryValue(scan, pieces, piece)),
    );
    return { acts, values, doubts, aside, unread };
  }
  const says = signals.acts.size > 0 || gives || mentions.length > 0;
  const unread = textOf(scan, signals.unread) || (clear && says ? '' : scan.text.trim());
  return { acts: [...signals.acts], values, doubts, aside, unread };
}

function answerWith(scan: Scan, slot: Slot, text: string): Reading {
  const result = slot.accept(text);
  if (result.ok)
    return { ...blank(), values: repeatsHeld(scan, slot, result.value) ? {} : { [slot.name]: result.value } };
  return { ...blank(), doubts: [{ kind: 'invalid', slot: slot.name, text, expected: result.expected }] };
}

/** Where one slot alone was asked for, the message as a whole may be its value. */
function asAnswer(scan: Scan, passages: Passage[], slot: Slot, reading: Reading): Reading {
  const { acts, values, doubts, unread } = reading;
  if (!unread && COMMANDS.some((command) => acts.includes(command))) return reading;
  if (slot.schema['x-verbatim'] === true) return answerWith(scan, slot, scan.text.trim());
  if (!unread && (Object.keys(values).length > 0 || (doubts.length > 0 && slot.kind === 'boolean')))
    return reading;
  if (slot.kind === 'boolean') {
    const answer = acts.find((act) => act === 'affirm' || act === 'negate');
    if (unread || !answer || acts.includes('edit')) return reading;
    return {
      ...reading,
      acts: acts.filter((act) => act !== answer),
      values: { [slot.name]: answer === 'affirm' },
    };
  }
  const answer = takesText(slot) && passages.length ? plainAnswer(scan, passages, slot) : undefined;
  return answer === undefined ? reading : answerWith(scan, slot, answer);
}

/** Reads a message as far as code can be sure of it. See `Reading.unread` for where it is not. */
export function readMessage(
  text: string,
  form: Form | undefined,
  situation: Situation,
  lexicon: Lexicon,
): Reading {
  const scan: Scan = { text, tokens: tokenize(text, MAX_TOKENS), form, situation, lexicon };
  const passages = scan.tokens.length > MAX_TOKENS ? [] : splitPassages(scan, cutPieces(scan));
  const reading = passages.length ? readPassages(scan, passages) : { ...blank(), unread: text.trim() };
  const { awaiting, asked, opening } = situation;
  const answering = (awaiting === 'slots' || awaiting === 'change') && !opening && asked.length === 1;
  const slot = answering && text.trim() ? form?.slot(asked[0]!) : undefined;
  return slot ? asAnswer(scan, passages, slot, reading) : reading;
}
