/** The current run's part of the reply: the engine's own words if it has decided something, else the state's response. */
import { withListing } from '../choices/listing.ts';
import { releaseHold } from '../people/approvals.ts';
import { forLocale } from '../../expressions/templates/localized.ts';
import type { Response } from '../contract/config.ts';
import { addedUnshown, doubtConfirmation, offerConfirmation } from '../run/confirmation.ts';
import type { Payload } from '../contract/extensions.ts';
import { storableText } from '../../data/json.ts';
import { fetchContainers } from '../steps/container-data.ts';
import { noteLifecycle } from '../steps/pending-action.ts';
import { transform } from '../turn/transformers.ts';
import { TurnError } from '../../data/turn-error.ts';
import type { Turn } from '../turn/turn.ts';
import { templateScope } from '../convengine/view.ts';
import { variablesOf } from './naming.ts';
import { slotSummary } from './showing.ts';
import { renderResponse, type Rendered } from './render-response.ts';
import { isStall } from '../contract/waiting.ts';
import { decisionOf, settle, impliedWait } from '../run/settle.ts';
import { slotsAskedIn } from './named-slots.ts';

export async function answerRun(turn: Turn, derive = true): Promise<Payload> {
  const { run, pass } = turn;
  const row = responseFor(turn);
  const moved = turn.hasMoved;
  if (pass.apology && !moved) turn.notices.push(pass.apology);
  const decision = decisionOf(turn, row);
  if (decision) {
    const { next, text } = decision;
    if (!isStall(next.kind === 'check' ? next.behind.kind : next.kind)) releaseHold(turn);
    doubtConfirmation(run);
    settle(turn, next, text);
    return { type: 'TEXT', value: text };
  }
  const next = impliedWait(turn);
  const confirms = next.kind === 'confirmation';
  const [before, { question }] = [turn.awaits, run.waiting];
  // A confirmation that could not be shown takes no "yes".
  const giveUp = (error: unknown): never => {
    settle(turn, confirms ? { kind: 'change', slots: [] } : next, '');
    throw error;
  };
  if (!row) {
    turn.audit('RESPONSE_MAPPING_NOT_FOUND');
    const cause = `No ce_response row fits ${run.intent} in ${run.state}.`;
    return giveUp(new TurnError('RESPONSE_MAPPING_NOT_FOUND', cause));
  }
  turn.audit('RESOLVE_RESPONSE', { responseId: row.id });
  const { payload, templates } = await compose(turn, row, confirms, derive).catch(
    (error: unknown): Rendered => {
      // The question showed what a call gave in its own turn. Nothing has changed since, so it stands.
      const lacksValue = error instanceof TurnError && error.code === 'UNRESOLVED_PROMPT_VARIABLE';
      if (!lacksValue || moved || before !== next.kind || !question) return giveUp(error);
      return { payload: { type: row.format, value: question }, templates: row.exact ? [row.exact] : [] };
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
  if (confirms && (moved || before !== 'confirmation')) noteLifecycle(turn, 'OPEN');
  if (next.kind === 'slots') next.slots = slotsAskedIn(turn, payload.value);
  settle(turn, next, payload.value);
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
