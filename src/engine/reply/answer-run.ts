/** The current run's part of the reply, and what the run then waits for. */
import { dueCheck } from '../message/checks.ts';
import { withListing } from '../choices/listing.ts';
import { releaseHold } from '../people/approvals.ts';
import { isSecret } from '../masking/secrets.ts';
import { forLocale } from '../../expressions/templates/localized.ts';
import type { Response } from '../contract/config.ts';
import {
  acceptedConfirmation,
  addedUnshown,
  asksForConfirmation,
  doubtConfirmation,
  offerConfirmation,
} from '../run/confirmation.ts';
import type { Payload } from '../contract/extensions.ts';
import { endRun } from '../run/flow-runs.ts';
import { storableText } from '../../data/json.ts';
import type { Repair } from '../turn/pass.ts';
import type { FlowRun } from '../contract/state.ts';
import { fetchContainers } from '../steps/container-data.ts';
import { noteLifecycle } from '../steps/pending-action.ts';
import { names } from '../../expressions/templates/template.ts';
import { transform } from '../turn/transformers.ts';
import { TurnError } from '../../data/turn-error.ts';
import type { Turn } from '../turn/turn.ts';
import { templateScope } from '../convengine/view.ts';
import { variablesOf } from './naming.ts';
import { slotSummary, titlesOf } from './showing.ts';
import { renderResponse, type Rendered } from './render-response.ts';

export async function answerRun(turn: Turn, derive = true): Promise<Payload> {
  const { run, pass } = turn;
  const row = responseFor(turn);
  const moved = run.state !== pass.startState || pass.slotsChanged;
  if (pass.apology && !moved) turn.notices.push(pass.apology);
  // Rules that took the run away from a failure have dealt with it, unless the new state offers the retry.
  if (
    pass.failed &&
    run.stalled?.outcome === 'failed' &&
    pass.repair?.unlessLeft &&
    run.state !== pass.repair.unlessLeft
  ) {
    if (!turn.interaction.allows.includes('retry')) delete run.stalled;
  }

  Object.assign(run, { askedAt: turn.input.now, dormant: undefined });
  const check =
    run.guesses || run.check
      ? dueCheck(turn, run.awaiting === 'result' ? 'result' : awaitingIn(turn))
      : undefined;
  const repair = check ?? repairFor(turn, row, moved) ?? askForTheRest(turn, row);
  if (repair) {
    if (repair.awaiting !== 'retry') releaseHold(turn);
    doubtConfirmation(run);
    waitFor(turn, repair.awaiting, repair.asked ?? [], repair.text);
    if (repair.endsRun) endRun(turn);
    return { type: 'TEXT', value: repair.text };
  }
  const awaiting = awaitingIn(turn);
  if (!row) {
    waitFor(turn, awaiting === 'confirmation' ? 'change' : awaiting, turn.missing, '');
    turn.audit('RESPONSE_MAPPING_NOT_FOUND');
    throw new TurnError(
      'RESPONSE_MAPPING_NOT_FOUND',
      `No ce_response row fits ${run.intent} in ${run.state}.`,
    );
  }
  turn.audit('RESOLVE_RESPONSE', { responseId: row.id });
  const confirms = awaiting === 'confirmation';
  const wasConfirming = run.awaiting === 'confirmation';
  const { payload, templates } = await compose(turn, row, confirms, derive).catch(
    (error: unknown): Rendered => {
      // The question showed what a call gave in its own turn. Nothing has changed since, so it stands.
      const lacksValue = error instanceof TurnError && error.code === 'UNRESOLVED_PROMPT_VARIABLE';
      if (lacksValue && !moved && run.awaiting === awaiting && run.question) {
        return {
          payload: { type: row.format, value: run.question },
          templates: row.exact ? [row.exact] : [],
        };
      }
      waitFor(turn, confirms ? 'change' : awaiting, turn.missing, '');
      throw error;
    },
  );
  turn.texts.push({
    key: `${run.intent}.${run.state}`,
    text: payload.value,
    variables: variablesOf(row.exact, templateScope(turn)),
  });
  const unshown = confirms && payload.type === 'TEXT' ? addedUnshown(turn, templates) : [];
  if (unshown.length > 0) payload.value += ` ${turn.say('summary', { values: slotSummary(turn, unshown) })}`;
  if (confirms) offerConfirmation(turn, templates);
  if (confirms && (moved || !wasConfirming)) noteLifecycle(turn, 'OPEN');
  waitFor(turn, awaiting, awaiting === 'slots' ? askedIn(turn, payload.value) : [], payload.value);
  pass.response = row;
  if (confirms && pass.closing && payload.type === 'TEXT') payload.value += ` ${turn.say(pass.closing)}`;
  return withListing(turn, payload);
}

/** Within the most specific scope that has a row, the one for the user's locale. */
function responseFor({ config, run, state }: Turn): Response | undefined {
  const [first] = config.responses.inForce(run);
  return first && forLocale(config.responses.at(first.intent, first.state), state.locale);
}

/** The run may have come to its state late in the turn, or by a way that left out the earlier steps. */
async function compose(turn: Turn, row: Response, confirms: boolean, derive: boolean): Promise<Rendered> {
  await fetchContainers(turn);
  const { payload, templates } = await renderResponse(turn, row, confirms, derive);
  const { type, value } = await transform(turn, turn.host.extensions.responseTransformers, payload);
  if (!['TEXT', 'JSON'].includes(type) || typeof value !== 'string') {
    throw new TurnError(
      'INVALID_RESPONSE_TRANSFORMER',
      'A response transformer must give a type, TEXT or JSON, and a text value.',
    );
  }
  return { payload: { type, value: storableText(value) }, templates };
}

/** A question that is written for several slots is not asked again once some of them are filled. */
function askForTheRest(turn: Turn, row: Response | undefined): Repair | undefined {
  const { run, plan, missing, form } = turn;
  if (!row?.exact || row.type !== 'EXACT' || row.format !== 'TEXT' || missing.length === 0 || run.stalled)
    return undefined;
  if (row.exact.paths.some((path) => path.some((key) => /^missing/.test(key)))) return undefined;
  const before = turn.input.state?.run;
  const again = before?.id === run.id && before.state === run.state && before.awaiting === 'slots';
  const filled = (form?.slots ?? []).map(({ name }) => name).filter((name) => Object.hasOwn(run.slots, name));
  const outdated = plan?.leads
    ? (run.collecting?.of ?? 1) > missing.length && !run.collecting?.optional
    : again &&
      row.exact.paths.length === 0 &&
      namedIn(turn, row.exact.source, filled).length > 0 &&
      namedIn(turn, row.exact.source, missing).length > 0;
  return outdated
    ? { text: turn.say('askMissing', { slots: titlesOf(turn, missing) }), awaiting: 'slots', asked: missing }
    : undefined;
}

function repairFor(turn: Turn, row: Response | undefined, moved: boolean): Repair | undefined {
  const { run, pass } = turn;
  const { repair } = pass;
  if (!repair) {
    // Nothing has happened to a run that waits on a question of the engine's, so that question stands.
    const stands =
      run.awaiting === 'retry'
        ? run.stalled !== undefined
        : run.awaiting === 'result'
          ? pass.signals.mcp_status !== 'ANSWER'
          : run.awaiting === 'change' && !pass.understanding.understood && !turn.input.state?.run.check;
    return stands && !moved && run.question && pass.signals.mcp_status !== 'ASKING'
      ? { text: run.question, awaiting: run.awaiting, asked: run.asked }
      : undefined;
  }
  if (repair.unlessLeft !== undefined && (run.state !== repair.unlessLeft || movedOn(turn, repair))) {
    // A cancel holds unless the rules ended the flow themselves.
    return repair.endsRun && pass.has('cancel') && awaitingIn(turn) !== 'nothing' ? repair : undefined;
  }
  if (!repair.unlessNamed || !row) return repair;
  const prompts =
    row.type === 'DERIVED' && turn.input.hasModel
      ? turn.config.prompts.inForce(run).map(({ user }) => user)
      : [];
  const aware = [row.exact, ...prompts].some((template) => names(template, repair.unlessNamed!));
  return aware || (pass.failed && turn.interaction.mode === 'ERROR') ? undefined : repair;
}

/** A rule has entered an intent, or the caller's data has filled slots, since the repair was chosen. */
function movedOn({ run, pass }: Turn, repair: Repair): boolean {
  return repair.unlessLeft === 'UNKNOWN'
    ? run.intent !== 'UNKNOWN'
    : pass.slotsChanged && !pass.failed && !repair.endsRun;
}

function awaitingIn(turn: Turn): FlowRun['awaiting'] {
  const { run } = turn;
  if (run.stalled && !turn.missing.some((name) => isSecret(turn, name))) return 'retry';
  if (turn.interaction.mode === 'FINAL') return 'nothing';
  if (turn.missing.length > 0) return 'slots';
  const answered =
    turn.pass.signals.pending_action_result === 'EXECUTED' && acceptedConfirmation(turn)?.state === run.state;
  return asksForConfirmation(turn) && !answered ? 'confirmation' : 'nothing';
}

/** Those of the slots that a question names, in its order. */
function namedIn({ form }: Turn, question: string, slots: string[]): string[] {
  const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const text = letters(question);
  const placeOf = (name: string): number =>
    Math.max(text.indexOf(letters(name)), text.indexOf(letters(form?.slot(name)?.label ?? name)));
  return slots
    .map((name) => ({ name, place: placeOf(name) }))
    .filter(({ place }) => place >= 0)
    .sort((a, b) => a.place - b.place)
    .map(({ name }) => name);
}

/** The missing slots that the question names; all of them if it names none. */
function askedIn(turn: Turn, question: string): string[] {
  const { missing } = turn;
  const named = turn.run.collecting ? [] : namedIn(turn, question, missing);
  return named.length > 0 ? named : missing;
}

function waitFor(
  { run, input, message }: Turn,
  awaiting: FlowRun['awaiting'],
  asked: string[],
  question: string,
): void {
  const before = input.state?.run;
  const same =
    before?.id === run.id &&
    before.state === run.state &&
    (awaiting === 'slots' ? asked.every((name) => before.asked.includes(name)) : before.awaiting !== 'slots');
  // A sender's stamp leaves out the replies to events, and so cannot show that one of those was not seen.
  if (!same) run.askedIn = message.event || awaiting === 'nothing' ? undefined : input.number;
  Object.assign(run, { awaiting, asked, question: awaiting === 'nothing' ? '' : question });
}
