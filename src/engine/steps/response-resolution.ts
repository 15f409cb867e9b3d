import { doubtConfirmation } from '../run/confirmation.ts';
import type { Payload } from '../contract/extensions.ts';
import { isUnderway, resumeRun } from '../run/flow-runs.ts';
import { Pass } from '../turn/pass.ts';
import { answerRun } from '../reply/answer-run.ts';
import { type Step } from '../turn/step.ts';
import { TurnError } from '../../data/turn-error.ts';
import type { Turn } from '../turn/turn.ts';
import { offerToResume } from './idle-run.ts';
import { passFor } from './intent-resolution.ts';

/** Answers the current run. If that needs nothing more from the user, the run that it interrupted goes on. */
export const responseResolution: Step = {
  name: 'ResponseResolutionStep',
  async run(turn) {
    const { pass } = turn;
    const payload = await answerRun(turn);
    if (pass.deferred) {
      const { run } = turn;
      turn.interrupted = { pass, run, question: isUnderway(run) ? payload : undefined };
      if (!isUnderway(run)) turn.notices.push(payload.value);
      turn.pass = passFor(turn, pass.deferred);
      return 'routed';
    }
    turn.payload = isUnderway(turn.run) ? payload : await returnToEarlierRun(turn, payload);
  },
};

async function returnToEarlierRun(turn: Turn, answer: Payload): Promise<Payload> {
  const { interrupted, state } = turn;
  const run = state.stack.at(-1);
  if (!run) {
    // The message finished one flow and asked a side question: it is that flow's outcome that the app needs.
    if (interrupted && !isUnderway(interrupted.run)) {
      turn.pass = interrupted.pass;
      await resumeRun(turn, interrupted.run);
    }
    return answer;
  }
  const sameTurn = interrupted?.run === run ? interrupted : undefined;
  if (!sameTurn && turn.run.intent !== 'UNKNOWN')
    turn.finished = { intent: turn.run.intent, state: turn.run.state };
  await resumeRun(turn, run);
  turn.audit('FLOW_RESUMED');
  turn.pass = sameTurn?.pass ?? new Pass('');
  turn.pass.startState = run.state;
  if (answer.type === 'JSON') {
    doubtConfirmation(run);
    return answer;
  }
  const said = turn.notices.length;
  turn.notices.push(answer.value);
  if (run.waiting.dormant) return { type: 'TEXT', value: offerToResume(turn) };
  if (!sameTurn) turn.notice('resuming');
  try {
    return sameTurn?.question ?? (await answerRun(turn, false));
  } catch (error) {
    // The earlier run cannot ask its question, which is no reason to lose the answer to this one.
    if (!(error instanceof TurnError)) throw error;
    turn.audit('FLOW_RESUME_FAILED', { errorCode: error.code, message: error.message });
    turn.notices.length = said;
    doubtConfirmation(run);
    return answer;
  }
}
