import { guardedText, isSensitive } from '../calls/guarded.ts';
import type { Step } from '../turn/step.ts';

/** Marks the run of a sensitive message. The approval itself is demanded at the effect boundary, of each write. */
export const guardrail: Step = {
  name: 'GuardrailStep',
  run(turn) {
    const { settings, pass } = turn;
    if (!settings['convengine.flow.guardrail.enabled']) return;
    pass.signals.sanitized_user_text = guardedText(turn, pass.text);
    const sensitive = isSensitive(turn, pass.text);
    // A message that only asks for another flow marks that flow's run, when it begins.
    const elsewhere = pass.understanding.request?.candidates.length && !pass.offersValues;
    if (sensitive && !elsewhere) turn.run.sensitive = true;
    turn.audit('GUARDRAIL_ALLOW', {
      result: 'ALLOW',
      sensitive,
      approvalGranted: pass.signals.approval_granted,
      approvalRequired: settings['convengine.flow.guardrail.require-approval-for-sensitive-actions'],
    });
  },
};
