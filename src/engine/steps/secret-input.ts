import { MASK } from '../../data/mask.ts';
import { Pass } from '../turn/pass.ts';
import { waitingFor } from '../people/attention.ts';
import { asksForSecret, isSecret, withoutCodes } from '../masking/secrets.ts';
import type { Step } from '../turn/step.ts';
import type { Turn } from '../turn/turn.ts';

/** Masks a message that answers a request for a secret, before anything records it or shows it to a model. */
export const secretInput: Step = {
  name: 'SecretInputStep',
  run(turn) {
    const { message, state } = turn;
    // A code that was sent twice arrives when its question is no longer open.
    const answersRequest =
      asksForSecret(turn) || (message.seenTurn ?? Infinity) <= (state.secretAskedIn ?? -1);
    if (!(answersRequest || mayRepeatSecret(turn)) || message.text.trim() === '') return;
    turn.secretText = message.text;
    // With no question left for it, a code would be read as some other value, and said back.
    if (!asksForSecret(turn)) turn.secretText = withoutCodes(turn, message.text);
    turn.message = { ...message, text: MASK };
    turn.pass = Object.assign(new Pass(MASK), { startState: turn.run.state });
  },
};

/** Waiting for a person closes the question without the user's having done so, and they may type the code anyway. */
function mayRepeatSecret(turn: Turn): boolean {
  const { state, message, form } = turn;
  if (state.secretAskedIn === undefined || !waitingFor(state)) return false;
  const words = [message.text.trim(), ...(message.text.match(/[\p{L}\p{N}]+/gu) ?? [])].filter((word) =>
    /\p{N}/u.test(word),
  );
  return (form?.slots ?? []).some(
    ({ name, accept }) => isSecret(turn, name) && words.some((word) => accept(word).ok),
  );
}
