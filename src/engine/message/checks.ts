/** A check asks the user whether a guess is right. Until it gets a yes, the guess is in no slot, rule or call. */
import type { JsonObject } from '../../data/json.ts';
import type { Understanding } from '../turn/pass.ts';
import { noteValues } from '../masking/notes.ts';
import { shownValue, titlesOf } from '../reply/showing.ts';
import { isMask, isSecret } from '../masking/secrets.ts';
import type { FlowRun } from '../contract/state.ts';
import type { Turn } from '../turn/turn.ts';
import type { Awaiting, Check } from '../contract/waiting.ts';
import type { Decision } from '../run/decision.ts';

/** A second yes this soon after a check's was most likely sent twice, and not meant for the next question. */
const DOUBLED_WITHIN_MS = 2000;

/** Keeps guesses until the run comes to their slots. A secret cannot be shown, and so is never guessed. */
export function keepGuesses(turn: Turn, guesses: JsonObject): void {
  const kept = Object.entries(guesses).filter(
    ([name, value]) => turn.secretText === undefined && !isSecret(turn, name) && !isMask(turn, name, value),
  );
  if (kept.length === 0) return;
  noteValues(turn, Object.fromEntries(kept));
  turn.run.guesses = { ...turn.run.guesses, ...Object.fromEntries(kept) };
}

/** Has this turn's reply check what the message is guessed to mean. False if there is nothing to check. */
export function checkNow(turn: Turn): boolean {
  const { guesses = {}, guessedAct } = turn.pass.understanding;
  if (turn.secretText !== undefined) return false;
  keepGuesses(turn, guesses);
  if (!guessedAct && !Object.keys(guesses).some((name) => Object.hasOwn(turn.run.guesses ?? {}, name)))
    return false;
  turn.pass.check = { act: guessedAct };
  return true;
}

/** Drops the guesses at these slots, or at all. A check closes once it has none left. */
export function dropGuesses(run: FlowRun, names = Object.keys(run.guesses ?? {})): void {
  for (const name of names) delete run.guesses?.[name];
  if (Object.keys(run.guesses ?? {}).length > 0) return;
  delete run.guesses;
  closeCheck(run);
}

/** What a message means as the answer to the open check. Its yes or no goes no further than this. */
export function answerToCheck(turn: Turn, given: Understanding): Understanding {
  const { run, message, state, input } = turn;
  const check = run.waiting;
  const guesses = { ...run.guesses };
  const { acts, values, doubts, certain } = given;
  if (check.kind !== 'check' || !given.understood) return given;
  const rest = { ...given, acts: acts.filter((act) => !['affirm', 'negate', 'edit'].includes(act)) };
  const agrees = acts.includes('affirm') && certain;
  if (!agrees && !acts.some((act) => ['negate', 'edit', 'skip'].includes(act)) && doubts.length === 0)
    return rest;
  const gives = Object.keys(values).length > 0;
  const unseen = (message.seenTurn ?? Infinity) < check.shownTurn;
  if (!gives && (unseen || (agrees && message.hasty))) {
    turn.notice(unseen ? 'unseen' : 'askingAgain');
    return { ...rest, doubts: [] };
  }
  turn.audit('CHECK_ANSWERED', { accepted: agrees, slots: Object.keys(guesses) });
  if (agrees) state.checkAcceptedAt = message.arrivedAt ?? input.now;
  if (check.act) {
    closeCheck(run);
    return agrees ? { ...rest, acts: [check.act] } : rest;
  }
  const faulted = doubts.flatMap((doubt) => ('slot' in doubt && doubt.slot) || []);
  // A correction leaves the other guesses to be checked again.
  if (agrees || (!gives && faulted.length === 0)) dropGuesses(run);
  else dropGuesses(run, faulted);
  if (agrees) return { ...rest, values: { ...guesses, ...values } };
  if (!gives && doubts.length === 0) turn.notice('checkRefused');
  return rest;
}

/** Whether this message may be a check's yes over again. One that says what it answers is not. */
export function mayBeDoubledYes({ message, state }: Turn): boolean {
  return (message.arrivedAt ?? Infinity) - (state.checkAcceptedAt ?? -Infinity) < DOUBLED_WITHIN_MS;
}

/** The check to ask in place of the run's own question, if one is due. `ownWait` gives what that question waits for. */
export function dueCheck(turn: Turn, ownWait: () => Awaiting): Decision | undefined {
  const { run, pass, asked } = turn;
  const open = run.waiting.kind === 'check' ? run.waiting : undefined;
  if (!open && !run.guesses && !pass.check?.act) return undefined;
  const [guessed, { missing }, own] = [Object.keys(run.guesses ?? {}), turn, ownWait()];
  const due = open || pass.check || guessed.some((name) => missing.includes(name));
  if (!due || pass.decision || (own.kind === 'nothing' && turn.interaction.mode === 'FINAL')) {
    // A guess at a change is not brought up again later.
    dropGuesses(
      run,
      guessed.filter((name) => Object.hasOwn(run.slots, name)),
    );
    return void closeCheck(run);
  }
  const { shownTurn = turn.number, act }: Partial<Check> = pass.slotsChanged
    ? {}
    : (pass.check ?? open ?? {});
  const slots = (turn.form?.slots ?? []).map(({ name }) => name).filter((name) => guessed.includes(name));
  turn.audit('CHECK_ASKED', { slots: act ? [] : slots });
  if (own.kind === 'slots' && asked.length > 0 && asked.every((name) => missing.includes(name)))
    own.slots = asked;
  // A "yes" to the check must not be taken for one to a confirmation.
  const behind: Awaiting =
    own.kind === 'confirmation' || own.kind === 'nothing' ? { kind: 'change', slots: [] } : own;
  const text = act ? turn.say('checkCancel') : wordCheck(turn, slots);
  return { next: { kind: 'check', shownTurn, act, behind }, text };
}

function closeCheck(run: FlowRun): void {
  if (run.waiting.kind !== 'check') return;
  const { behind, question, askedIn, askedAt, dormant } = run.waiting;
  run.waiting = { ...behind, question, askedIn, askedAt, dormant };
}

/** A guess at the one slot that was asked for needs no title. */
function wordCheck(turn: Turn, slots: string[]): string {
  const [{ guesses = {} }, { asked }] = [turn.run, turn];
  const [only] = slots.length === 1 && asked.length === 1 && asked[0] === slots[0] ? slots : [];
  if (only && typeof guesses[only] !== 'boolean')
    return turn.say('check', { value: shownValue(turn, only, guesses[only]!, true) });
  const values = titlesOf(turn, slots).map((title, at) => {
    const capitalised = at === 0 ? title.charAt(0).toUpperCase() + title.slice(1) : title;
    return `${capitalised}: ${shownValue(turn, slots[at]!, guesses[slots[at]!]!)}`;
  });
  return turn.say('checkSlots', { values });
}
