import type { Step } from '../step.ts';
import { TurnError } from '../turn-error.ts';

/** Puts the reply together. It runs after a stop too, and no turn ends without a reply. */
export const endGuard: Step = {
  name: 'PipelineEndGuardStep',
  run(turn) {
    const { payload, pass } = turn;
    if (!payload) throw new TurnError('PIPELINE_NO_RESPONSE_PAYLOAD', 'No step produced a reply.');
    if (turn.message.event && payload.value === '') return;
    if (payload.type === 'TEXT') {
      payload.value = [...turn.notices, payload.value].filter(Boolean).join(' ');
    }
    turn.state.lastReply = payload.type === 'TEXT' ? payload.value : '';
    turn.audit('ASSISTANT_OUTPUT', {
      output: payload.value,
      outputFormat: payload.type,
      responseType: pass.response?.type ?? 'BUILT_IN',
      responseId: pass.response?.id ?? null,
    });
  },
};
