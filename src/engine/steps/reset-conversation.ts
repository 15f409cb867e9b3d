import { printed } from '../../expressions/scope.ts';
import { endRun, isUnderway } from '../run/flow-runs.ts';
import { alreadyDone } from '../reply/what-stands.ts';
import { helpAfter } from '../reply/help.ts';
import { newConversation } from '../contract/state.ts';
import type { Step } from '../turn/step.ts';
import type { Turn } from '../turn/turn.ts';
import { contextOf } from '../convengine/view.ts';

const RESET_KEYS = ['reset', 'restart', 'conversation_reset'];
const RESET_COMMAND = /^\s*\/?(reset|restart)\s*$/i;

/** Starts afresh if asked to. Otherwise ends a run that reached a final state, unless that allows an edit. */
export const resetConversation: Step = {
  name: 'ResetConversationStep',
  run(turn) {
    const { reset, inputParams = {}, text } = turn.input.message;
    const key = reset
      ? 'reset'
      : RESET_KEYS.find((name) => /^(true|1|yes)$/i.test(printed(inputParams[name])));
    if (key) wipe(turn, `INPUT_PARAM:${key}`);
    else if (RESET_COMMAND.test(text)) wipe(turn, 'USER_TEXT_COMMAND');
    else if (turn.interaction.mode === 'FINAL' && !turn.interaction.allows.includes('edit')) endRun(turn);

    const kept = turn.active.settings['turnkeep.input-params'];
    for (const name of kept)
      if (Object.hasOwn(turn.params, name)) turn.state.params[name] = turn.params[name]!;
  },
};

export const resetResolvedIntent: Step = {
  name: 'ResetResolvedIntentStep',
  run(turn) {
    const codes = turn.settings['ResetResolvedIntentStep.RESET_INTENT_CODES'];
    if (!codes.includes(turn.run.intent)) return;
    wipe(turn, 'INTENT_RESOLVED_RESET');
    turn.pass.decision = helpAfter(turn, 'restarted');
  },
};

function wipe(turn: Turn, reason: string): void {
  if (turn.interaction.mode !== 'FINAL' && isUnderway(turn.run)) turn.notices.push(alreadyDone(turn));
  const { locale, timeZone, claims, concealed, wrongSecrets } = turn.state;
  turn.state = {
    ...newConversation(turn.active.version, turn.number - 1),
    locale,
    timeZone,
    claims,
    concealed,
    wrongSecrets,
  };
  turn.config = turn.active;
  turn.interrupted = undefined;
  turn.audit('CONVERSATION_RESET', { reason, context: contextOf(turn) });
}
