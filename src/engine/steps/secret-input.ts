import { MASK } from '../../data/mask.ts';
import { Pass } from '../turn/pass.ts';
import { asksForSecret, withoutCodes } from '../masking/secrets.ts';
import { withoutStrayNumbers } from '../masking/stray-numbers.ts';
import { withoutCardNumbers } from '../../data/card-numbers.ts';
import type { Step } from '../turn/step.ts';

/** Masks a secret or a stray card number, before anything records the message or shows it to a model. */
export const secretInput: Step = {
  name: 'SecretInputStep',
  run(turn) {
    const { message, state } = turn;
    if (message.text.trim() === '') return;
    const asks = asksForSecret(turn);
    // A code that was sent twice arrives when its question is no longer open.
    const answers = asks || (message.seenTurn ?? Infinity) <= (state.secretAskedIn ?? -1);
    // With no question left for it, a code would be read as some other value, and said back.
    if (answers) turn.secretText = message.text;
    if (answers && !asks) turn.secretText = withoutCodes(turn, withoutCardNumbers(message.text));
    const text = answers ? MASK : withoutStrayNumbers(turn, message.text);
    if (text === message.text) return;
    turn.message = { ...message, text };
    turn.pass = Object.assign(new Pass(text), { startState: turn.run.state });
  },
};
