import { noteWithdrawal } from '../people/approvals.ts';
import { nameReply } from '../reply/naming.ts';
import type { Step } from '../turn/step.ts';
import { scheduleReminder } from '../turn/timers.ts';
import { TurnError } from '../../data/turn-error.ts';

/** Puts the reply together. It runs after a stop too, and no turn ends without a reply. */
export const endGuard: Step = {
  name: 'PipelineEndGuardStep',
  run(turn) {
    const { payload, pass } = turn;
    if (!payload) throw new TurnError('PIPELINE_NO_RESPONSE_PAYLOAD', 'No step produced a reply.');
    if (payload.value === '' && (turn.message.event || turn.state.handoff)) return;
    noteWithdrawal(turn);
    const before = turn.notices.filter(Boolean).join(' ');
    turn.naming = nameReply(turn.texts, before, payload.value);
    scheduleReminder(turn);
    if (payload.type === 'TEXT') {
      payload.value = [before, payload.value].filter(Boolean).join(' ');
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
