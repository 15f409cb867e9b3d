/** How far the model's reading is believed, given what code has seen in the same message. */
import { sameJson } from '../../data/json.ts';
import { isUnderway } from '../run/flow-runs.ts';
import type { Request, Understanding } from '../turn/pass.ts';
import type { Turn } from '../turn/turn.ts';
import type { Act, Reading } from '../../language/index.ts';
import { otherIntents, type CodeVerdict } from './by-code.ts';
import type { ModelReading } from './model-reading.ts';

const RESERVATIONS: Act[] = ['negate', 'edit', 'conditional', 'cancel', 'restart'];

export function understandByModel(turn: Turn, code: CodeVerdict, model: ModelReading): Understanding {
  const { understanding: byCode, reading } = code;
  const codeDecides = byCode.certain && turn.settings['convengine.flow.dialogue-act.resolute'] !== 'LLM_ONLY';
  const request = requestIn(turn, model, (codeDecides && reading.aside) || turn.pass.text) ?? byCode.request;
  if (codeDecides) return { ...byCode, request };
  if (model.confidence < turn.settings['AgentIntentResolver.MIN_CONFIDENCE']) {
    return { ...byCode, request, understood: byCode.understood || request !== undefined };
  }
  const acts = believedActs(turn, model, reading);
  // In a request that starts another flow, a number is more likely that flow's than an edit to this one.
  const elsewhere = request !== undefined && !acts.includes('edit') && !acts.includes('question');
  const { values, doubts } = elsewhere ? { values: {}, doubts: [] } : withoutRefused(model, reading);
  const understood = acts.length + Object.keys(values).length + doubts.length > 0 || request !== undefined;
  const unanswered = acts.includes('question') && !request;
  const fallback = unanswered
    ? { text: turn.pass.text, candidates: [], source: 'AGENT' as const }
    : undefined;
  return { understood, certain: false, acts, values, doubts, request: request ?? fallback };
}

/** A model never confirms a write or a guess. Its "yes" to either has the question asked again. */
export function withoutYes({ run }: Turn, acts: Act[]): Act[] {
  const confirms = run.waiting.kind === 'confirmation' || run.waiting.kind === 'check';
  return confirms ? acts.map((act) => (act === 'affirm' ? 'nearYes' : act)) : acts;
}

function believedActs(turn: Turn, model: ModelReading, reading: Reading): Act[] {
  const acts = withoutYes(turn, model.acts);
  if (acts.includes('nearYes')) noteGuard(turn, 'affirm');
  return acts.filter((act) => !isGuarded(turn, act, model, reading));
}

/** The model's values, less those that the message turns down in so many words. */
export function withoutRefused(
  { values, doubts }: ModelReading,
  { refused }: Reading,
): Pick<Reading, 'values' | 'doubts'> {
  const kept = Object.entries(values).filter(
    ([name, value]) => !refused.some(([slot, other]) => slot === name && sameJson(value, other)),
  );
  return { values: Object.fromEntries(kept), doubts };
}

function noteGuard({ pass }: Turn, act: Act): void {
  const reason = `REGEX_GUARD_${act === 'restart' ? 'RESET' : act.toUpperCase()}`;
  Object.assign(pass.signals, { dialogue_act_guard_applied: true, dialogue_act_guard_reason: reason });
}

/** A "yes" retries a write, and a cancel or a restart throws values away, so each needs more than the model's word. */
function isGuarded(turn: Turn, act: Act, model: ModelReading, reading: Reading): boolean {
  const sure = model.confidence >= turn.settings['turnkeep.model.affirm-confidence'];
  const reserved = ({ acts, values, doubts }: Reading | ModelReading): boolean =>
    Object.keys(values).length > 0 || doubts.length > 0 || acts.some((other) => RESERVATIONS.includes(other));
  const guarded =
    (act === 'affirm' &&
      (!sure || reserved(model) || reserved(reading) || reading.certainty === 'guessing')) ||
    (act === 'cancel' && !sure) ||
    (act === 'restart' && !(sure && reading.acts.includes('restart')));
  if (guarded) noteGuard(turn, act);
  return guarded;
}

/** The model names an intent. Its state comes from the rows. */
function requestIn(turn: Turn, { intents, bare }: ModelReading, text: string): Request | undefined {
  const { settings, active } = turn;
  turn.pass.signals.intent_scores = intents;
  if (intents.length === 0) return undefined;
  turn.audit('INTENT_AGENT_SCORES', { scores: intents }, { source: 'AgentIntentResolver' });
  const scores = isUnderway(turn.run) ? otherIntents(turn, intents) : intents;
  const best = intents[0]!.confidence;
  const close = scores.filter(
    ({ confidence }) => best - confidence <= settings['AgentIntentResolver.COLLISION_GAP_THRESHOLD'] + 1e-9,
  );
  const likelihood = close.reduce((sum, { confidence }) => sum + confidence, 0);
  if (close.length === 0 || likelihood < settings['AgentIntentResolver.MIN_CONFIDENCE']) {
    const emitter = { source: 'AgentIntentResolver', determinant: 'AGENT_INTENT_REJECTED' };
    if (close.length > 0) turn.audit('INTENT_AGENT_REJECTED', { confidence: best }, emitter);
    return undefined;
  }
  const candidates = close.map(({ intent }) => ({
    intent,
    state: active.classifiers.find((row) => row.intent === intent)?.state ?? 'IDLE',
  }));
  return { text, candidates, source: 'AGENT', bare };
}
