import { sanitized } from '../calls/guarded.ts';
import { doubtConfirmation } from '../run/confirmation.ts';
import { stop, type Step } from '../turn/step.ts';

/** Ends the turn when the message matches a `ce_policy` row, before any model or rule sees it. */
export const policyEnforcement: Step = {
  name: 'PolicyEnforcementStep',
  run(turn) {
    const { policies } = turn.active;
    if (policies.length === 0) return;
    const { text } = turn.input.message;
    const texts = [...new Set([text, sanitized(text)])];
    const policy = policies.find(({ matches }) => texts.some(matches));
    if (!policy) return;
    turn.audit('POLICY_BLOCK', { policyId: policy.id, ruleType: policy.type, pattern: policy.pattern });
    turn.blocked = true;
    doubtConfirmation(turn.run);
    return stop(turn, policy.responseText);
  },
};
