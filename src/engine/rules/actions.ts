import { answerFault, describeFault } from '../call-faults.ts';
import { callOnce } from '../calls.ts';
import type { Action, Rule } from '../config.ts';
import { changeIntent } from '../flow-runs.ts';
import type { Json } from '../json.ts';
import { ENGINE_KEYS, SETTABLE_SIGNALS, type DialogueAct } from '../signals.ts';
import { RESPOND_NOW, type StepOutcome } from '../step.ts';
import { taskCall } from '../task-call.ts';
import { TurnError } from '../turn-error.ts';
import type { Turn } from '../turn.ts';
import type { Act } from '../understanding/reading.ts';
import { contextOf, factsOf, sessionOf } from '../view.ts';

export async function applyAction(turn: Turn, { id: ruleId, action }: Rule): Promise<StepOutcome> {
  const { run } = turn;
  switch (action.kind) {
    case 'SET_STATE':
      turn.audit('SET_STATE', { ruleId, fromState: run.state, toState: action.state });
      run.state = action.state;
      turn.pass.moves.push(action.state);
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
      return await runTasks(turn, ruleId, action);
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

/** A signal lasts for the turn, and anything else for the flow run. */
export function setParam(turn: Turn, key: string, value: Json): void {
  const copy = JSON.parse(JSON.stringify(value)) as Json;
  if (SETTABLE_SIGNALS.has(key)) Object.assign(turn.pass.signals, { [key]: copy });
  else if (ENGINE_KEYS.has(key)) throw new TurnError('INVALID_RULE_ACTION', `${key} belongs to the engine.`);
  else turn.run.params[key] = copy;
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
  const { values, doubts } = pass.hints;
  if (!understanding.understood) Object.assign(understanding, { understood: true, values, doubts });
  delete understanding.request;
}

async function runTasks(
  turn: Turn,
  ruleId: number,
  { bean, methods }: Action & { kind: 'SET_TASK' },
): Promise<StepOutcome> {
  // The steps can repeat within a turn; a rule's task does not.
  const step = `rule:${ruleId}`;
  if (turn.uniqueKey(step) !== step) return;
  for (const method of methods) {
    const result = await callOnce(turn, taskCall(turn, `${bean}:${method}`, `${step}:${method}`));
    if (result.kind === 'succeeded') {
      setParam(turn, 'task_result', result.result);
      continue;
    }
    turn.audit('SET_TASK_FAILED', { ruleId, beanName: bean, method, errorMessage: describeFault(result) });
    return answerFault(turn, result) ?? RESPOND_NOW;
  }
  turn.audit('SET_TASK', { ruleId, beanName: bean, beanMethodNames: methods.join(',') });
}
