import type { Action, Rule } from '../contract/config.ts';
import { changeIntent, changeState } from '../run/flow-runs.ts';
import type { DialogueAct } from '../convengine/signals.ts';
import type { StepOutcome } from '../turn/step.ts';
import type { Turn } from '../turn/turn.ts';
import type { Act } from '../../language/index.ts';
import { contextOf, factsOf, sessionOf } from '../convengine/view.ts';
import { setParam } from './set-param.ts';
import { runTasks } from './tasks.ts';

export async function applyAction(turn: Turn, rule: Rule): Promise<StepOutcome> {
  const { id: ruleId, action } = rule;
  const { run } = turn;
  switch (action.kind) {
    case 'SET_STATE':
      turn.audit('SET_STATE', { ruleId, fromState: run.state, toState: action.state });
      changeState(turn, action.state);
      return;
    case 'SET_INTENT':
      turn.audit('SET_INTENT', { ruleId, fromIntent: run.intent, toIntent: action.intent });
      if (action.intent !== run.intent) changeIntent(turn, action.intent);
      return;
    case 'SET_DIALOGUE_ACT':
      overrideAct(turn, action);
      turn.audit('SET_DIALOGUE_ACT', {
        ruleId,
        dialogueAct: action.act,
        dialogueActSource: turn.pass.signals.dialogue_act_source,
      });
      return;
    case 'SET_INPUT_PARAM':
      for (const [key, value] of Object.entries(action.values)) setParam(turn, key, value);
      turn.audit('SET_INPUT_PARAM', { ruleId, appliedInputParams: action.values });
      return;
    case 'SET_JSON': {
      const [value] = action.path.select(factsOf(turn));
      if (value === undefined) return;
      setParam(turn, action.key, value);
      turn.audit('SET_JSON', { ruleId, key: action.key, path: action.path.source, value });
      return;
    }
    case 'SET_TASK':
      return await runTasks(turn, rule);
    default: {
      const read = { GET_CONTEXT: contextOf, GET_SESSION: sessionOf, GET_SCHEMA_JSON: () => run.slots }[
        action.kind
      ];
      const value = read(turn);
      setParam(turn, action.key, value);
      turn.audit(action.kind, { ruleId, key: action.key, value });
    }
  }
}

const ACTS: Partial<Record<DialogueAct, Act>> = {
  AFFIRM: 'affirm',
  NEGATE: 'negate',
  EDIT: 'edit',
  RESET: 'restart',
  GREETING: 'greeting',
  QUESTION: 'question',
};

/** Values that the message carries stay with it, so that no rule can turn a change into a "yes". */
function overrideAct({ pass }: Turn, action: Extract<Action, { kind: 'SET_DIALOGUE_ACT' }>): void {
  const { signals, understanding } = pass;
  signals.dialogue_act = action.act;
  signals.dialogue_act_source = action.source ?? 'RULE';
  signals.dialogue_act_confidence = action.confidence ?? signals.dialogue_act_confidence;
  if (action.query !== undefined) signals.standalone_query = action.query || null;
  const act = ACTS[action.act];
  understanding.acts = act ? [act] : [];
  if (action.act === 'NEW_REQUEST' || action.act === 'QUESTION') return;
  const { values, doubts } = pass.modelValues;
  // A rule cannot vouch for a guess. The user is asked about it.
  if (Object.keys(understanding.guesses ?? {}).length > 0 && Object.keys(values).length === 0) {
    if (action.act === 'AFFIRM') signals.dialogue_act = 'EDIT';
    understanding.acts = [];
    return;
  }
  if (!understanding.understood) Object.assign(understanding, { understood: true, values, doubts });
  delete understanding.request;
}
