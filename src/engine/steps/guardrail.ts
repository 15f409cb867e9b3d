import type { Step } from '../step.ts';

/** Marks a sensitive message. The approval itself is demanded at the effect boundary, of each write. */
export const guardrail: Step = {
  name: 'GuardrailStep',
  run(turn) {
    const { settings, pass } = turn;
    if (!settings['convengine.flow.guardrail.enabled']) return;
    const text = settings['convengine.flow.guardrail.sanitize-input'] ? sanitized(pass.text) : pass.text;
    pass.signals.sanitized_user_text = text;
    pass.sensitive = settings['convengine.flow.guardrail.sensitive-patterns'].some((found) => found(text));
    if (pass.sensitive && !pass.understanding.request) turn.run.sensitive = true;
    turn.audit('GUARDRAIL_ALLOW', {
      result: 'ALLOW',
      sensitive: pass.sensitive,
      approvalGranted: pass.signals.approval_granted,
      approvalRequired: settings['convengine.flow.guardrail.require-approval-for-sensitive-actions'],
    });
  },
};

/** Without the spacing and invisible characters that would hide a phrase from a pattern. */
function sanitized(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/\s+/g, ' ')
    .trim();
}
