import { offeredActions } from '../run/confirmation.ts';
import { UNKNOWN } from '../contract/scope-index.ts';
import type { PolicyDecision } from '../convengine/signals.ts';
import type { Step } from '../turn/step.ts';
import type { Turn } from '../turn/turn.ts';

type Subject = 'PENDING_ACTION' | 'PENDING_SLOT' | 'NONE';

/** Decides, from what is pending and the dialogue act, whether the message belongs to the current run. */
export const interactionPolicy: Step = {
  name: 'InteractionPolicyStep',
  run(turn) {
    const { awaits } = turn;
    const { signals } = turn.pass;
    const hasPendingAction = awaits === 'confirmation' && offeredActions(turn).length > 0;
    const hasPendingSlot = awaits === 'slots' || awaits === 'change';
    const subject = hasPendingAction ? 'PENDING_ACTION' : hasPendingSlot ? 'PENDING_SLOT' : 'NONE';
    const configured = turn.settings['convengine.flow.interaction-policy.matrix'].get(
      `${subject}:${signals.dialogue_act}`,
    );
    signals.policy_decision = mayDecide(turn) ? (configured ?? decide(turn, subject)) : 'RECLASSIFY_INTENT';
    signals.skip_intent_resolution ||= signals.policy_decision !== 'RECLASSIFY_INTENT';
    if (configured === 'FILL_PENDING_SLOT') delete turn.pass.understanding.request;
    turn.audit('INTERACTION_POLICY_DECIDED', {
      dialogueAct: signals.dialogue_act,
      policyDecision: signals.policy_decision,
      skipIntentResolution: signals.skip_intent_resolution,
      hasPendingAction,
      hasPendingSlot,
    });
  },
};

function mayDecide({ run, settings }: Turn): boolean {
  const resolved = run.intent !== UNKNOWN && run.state !== UNKNOWN;
  return resolved || !settings['convengine.flow.interaction-policy.require-resolved-intent-and-state'];
}

function decide({ settings, pass }: Turn, subject: Subject): PolicyDecision {
  const act = pass.signals.dialogue_act;
  const on = (name: Switch): boolean => settings[`convengine.flow.interaction-policy.${name}`];
  if (subject === 'PENDING_ACTION') {
    if (act === 'AFFIRM' && on('execute-pending-on-affirm')) return 'EXECUTE_PENDING_ACTION';
    if (act === 'NEGATE' && on('reject-pending-on-negate')) return 'REJECT_PENDING_ACTION';
  }
  const fills = subject === 'PENDING_SLOT' && pass.offersValues && on('fill-pending-slot-on-non-new-request');
  return fills ? 'FILL_PENDING_SLOT' : 'RECLASSIFY_INTENT';
}

type Switch =
  'execute-pending-on-affirm' | 'reject-pending-on-negate' | 'fill-pending-slot-on-non-new-request';
