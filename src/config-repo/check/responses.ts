/** Every state in which a turn can end needs something to say. */
import { ANY, UNKNOWN } from '../../engine/index.ts';
import { nearest } from '../findings.ts';
import { describeTrail, type Rest, type StateNode } from './graph/state-graph.ts';
import type { Explored } from './graph/trial.ts';
import type { Review } from './review.ts';

export function checkResponses(review: Review, walk: Explored): void {
  for (const node of walk.graph.nodes()) if (node.rests.length > 0) checkState(review, walk, node);
  const first = new Map<string, { response_id: number }>();
  for (const row of review.rows.ce_response.filter(({ enabled }) => enabled)) {
    const place = [row.intent_code, row.state_code, row.locale, row.priority].join(' ');
    const rival = first.get(place) ?? first.set(place, row).get(place)!;
    if (rival === row) continue;
    review.warn(
      'SHADOWED_RESPONSE',
      { table: 'ce_response', id: row.response_id },
      `It is never used: response ${rival.response_id} has the same scope and priority. Remove one, or change its state.`,
    );
  }
}

function checkState(review: Review, walk: Explored, node: StateNode): void {
  const { responses, prompts } = review.config;
  const { intent, state } = node;
  const [response] = responses.inForce(node);
  const isGeneric = response?.intent === ANY && response.state === ANY && intent !== UNKNOWN;
  const prompted = (format: string): boolean =>
    prompts.inForce(node).some(({ type, user, system }) => type === format && (user.source || system.source));
  const variants = response ? responses.at(response.intent, response.state) : [];
  const untemplated = variants.find(
    (row) =>
      row === variants.find(({ locale }) => locale === row.locale) &&
      row.type === 'DERIVED' &&
      !prompted(row.format),
  );
  if (response && !untemplated && !(isGeneric && response.type === 'EXACT')) return;

  const possible = node.rests.filter((at) => walk.judge.allow(at.guesses.filter(({ fired }) => !fired)));
  const at = possible.find(isCertain) ?? possible[0];
  if (!at) return;
  const path = `The path: ${describeTrail(at.trail)}.`;
  if (untemplated) {
    review.reportUnlessCode(
      'MISSING_TEMPLATE',
      { table: 'ce_response', id: untemplated.id },
      `It is DERIVED, but ${intent} has no ${untemplated.format} prompt template for ${state}. Add a ce_prompt_template row with a prompt, or make it EXACT with an exact_text. ${path}`,
      !untemplated.exact && isCertain(at),
    );
    return;
  }
  const unused = responses.rows.filter((row) => row.intent === intent && !walk.graph.find(row)?.rests.length);
  const meant = nearest(
    state,
    unused.map((row) => row.state),
  );
  const mend = meant
    ? `Did you mean ${meant}?`
    : 'Add a ce_response row for that state, or a rule that moves on from it.';
  const lack = response
    ? `no response but the fallback for every intent, ce_response ${response.id}`
    : 'no response';
  review.reportUnlessCode(
    'MISSING_RESPONSE',
    at.trail.by,
    `It leads ${intent} to ${state}, which has ${lack}. ${mend} ${path}`,
    !response && isCertain(at),
  );
}

/** Rules about a tool's result may cover every value that it really gives, and there may be no model to enter an intent. */
function isCertain(at: Rest): boolean {
  const byModel = at.trail.by.table === 'ce_intent';
  return !byModel && at.guesses.every(({ rule, fired }) => fired || rule.condition.on === 'text');
}
