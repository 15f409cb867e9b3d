import { narrowConfirmation } from '../run/confirmation.ts';
import type { JsonObject } from '../../data/json.ts';
import { askModel, scopeFor } from '../calls/model-call.ts';
import { stop, type Step } from '../turn/step.ts';
import type { Turn } from '../turn/turn.ts';
import { candidateActions } from './pending-action.ts';

/** When a "yes" could mean several pending actions, asks which. The answer then confirms that one. */
export const disambiguation: Step = {
  name: 'DisambiguationStep',
  async run(turn) {
    const { signals } = turn.pass;
    if (
      signals.policy_decision !== 'EXECUTE_PENDING_ACTION' ||
      signals.routing_decision !== 'PROCEED_CONFIRMED'
    )
      return;
    const actions = candidateActions(turn);
    if (actions.length < 2 || !turn.settings['convengine.flow.disambiguation.enabled']) return;
    const options = actions
      .slice(0, turn.settings['convengine.flow.disambiguation.max-options'])
      .map(({ key, description }) => ({ id: key, label: description ?? key }));
    const labels = options.map(({ label }) => label);
    const values = {
      options: labels,
      candidate_count: actions.length,
      action_keys: options.map(({ id }) => id),
    };
    const { question, questionSource } = await phrase(turn, values);

    narrowConfirmation(turn);
    Object.assign(signals, {
      pending_action_disambiguation_required: true,
      policy_decision: 'RECLASSIFY_INTENT',
    });
    turn.state.clarification = { kind: 'action', question, options };
    const reason = 'PENDING_ACTION_DISAMBIGUATION';
    turn.audit('DISAMBIGUATION_REQUIRED', {
      reason,
      question,
      options: labels,
      candidateCount: actions.length,
      questionSource,
    });
    return stop(turn, question);
  },
};

async function phrase(turn: Turn, values: JsonObject): Promise<{ question: string; questionSource: string }> {
  const template = turn.settings['DisambiguationStep.QUESTION_TEMPLATE'];
  const system = turn.settings['DisambiguationStep.LLM_SYSTEM_PROMPT'];
  const user = turn.settings['DisambiguationStep.LLM_USER_PROMPT'];
  const scope = await scopeFor(turn, [template, system, user], values);
  if (turn.settings['DisambiguationStep.ENABLE_LLM']) {
    const prompts = { system: [system.render(scope)], user: [user.render(scope)] };
    const answer = await askModel(turn, { purpose: 'disambiguate', stage: 'DISAMBIGUATION', ...prompts });
    if (answer.ok && answer.text.trim()) return { question: answer.text.trim(), questionSource: 'LLM' };
  }
  return { question: template.render(scope), questionSource: 'TEMPLATE' };
}
