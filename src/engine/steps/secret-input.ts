import { MASK } from '../mask.ts';
import { Pass } from '../pass.ts';
import { asksForSecret, withoutCodes } from '../secrets.ts';
import type { Step } from '../step.ts';

/** Masks a message that answers a request for a secret, before anything records it or shows it to a model. */
export const secretInput: Step = {
  name: 'SecretInputStep',
  run(turn) {
    const { message, state } = turn;
    // A code that was sent twice arrives when its question is no longer open.
    const answersRequest =
      asksForSecret(turn) || (message.seenTurn ?? Infinity) <= (state.secretAskedIn ?? -1);
    if (!answersRequest || message.text.trim() === '') return;
    turn.secretText = message.text;
    // With no question left for it, a code would be read as some other value, and said back.
    if (!asksForSecret(turn)) turn.secretText = withoutCodes(turn, message.text);
    turn.message = { ...message, text: MASK };
    turn.pass = Object.assign(new Pass(MASK), { startState: turn.run.state });
  },
};
