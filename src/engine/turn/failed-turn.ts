import { doubtConfirmation } from '../run/confirmation.ts';
import { scopeOf } from '../../expressions/scope.ts';
import { askAnew } from '../people/approvals.ts';
import { newConversation, type ConversationState } from '../contract/state.ts';
import type { TurnResult } from '../contract/turn-contract.ts';
import { DEFAULT_WORDING } from '../contract/wording.ts';

/** An error reply that leaves the conversation as it was, but for a confirmation, which is asked again. */
export function failedTurn(before: ConversationState | null, code: string, message: string): TurnResult {
  const state = before ? structuredClone(before) : newConversation(0);
  doubtConfirmation(state.run);
  askAnew(state);
  const { intent, state: stateCode, slots } = state.run;
  return {
    state,
    status: 'RUNNING',
    inputParams: state.params,
    wakeAt: null,
    reply: {
      success: false,
      intent,
      state: stateCode,
      payload: { type: 'ERROR', value: DEFAULT_WORDING.turnFailed.render(scopeOf({})) },
      context: { intent, state: stateCode, ...slots },
      slotNames: Object.keys(slots),
      errorCode: code,
      message,
      recoverable: false,
      modelCalls: 0,
    },
  };
}
