import { dropGuesses } from '../message/checks.ts';
import { doubtConfirmation, reopenConfirmation } from '../run/confirmation.ts';
import { isUnderway, waitsForOthers } from '../run/flow-runs.ts';
import { otherIntents } from '../message/by-code.ts';
import { classify, foremost } from '../message/classify.ts';
import { dropResults, finishedWrites } from '../run/records.ts';
import { withoutCodes } from '../masking/secrets.ts';
import type { FlowRun } from '../contract/state.ts';
import { stop, type Step, type StepOutcome } from '../turn/step.ts';
import type { Turn } from '../turn/turn.ts';
import { readMessage, type Act } from '../../language/index.ts';
import { understood } from '../turn/pass.ts';

/** A run that was left idle takes nothing from a message until the user has said that they want to go on. */
export const idleRun: Step = {
  name: 'IdleRunStep',
  run(turn) {
    const { run, pass } = turn;
    for (const { waiting } of turn.state.stack.filter((one) => isStale(turn, one))) waiting.dormant = true;
    if (!run.waiting.dormant && !isStale(turn, run)) return;
    const text = turn.secretText ?? pass.text;
    const acts = actsIn(turn, text);
    if (acts.includes('restart')) return handOn(turn, 'restart');
    if (acts.includes('cancel') || (run.waiting.dormant && acts.includes('negate')))
      return handOn(turn, 'cancel');
    if (acts.includes('resume') || (run.waiting.dormant && acts.includes('affirm'))) return resume(turn);

    delete turn.state.clarification;
    dropGuesses(run);
    run.waiting.dormant = true;
    const candidates = foremost(otherIntents(turn, classify(turn, text)));
    if (candidates.length > 0) {
      const request = { text: withoutCodes(turn, text), candidates, source: 'CLASSIFIER' as const };
      pass.understanding = understood({ certain: false, request });
      return 'routed';
    }
    return stop(turn, offerToResume(turn));
  },
};

export function offerToResume(turn: Turn): string {
  const { run, config } = turn;
  doubtConfirmation(run);
  turn.audit('FLOW_RESUME_OFFERED');
  const intent = config.intents.get(run.intent);
  return turn.say('offerResume', { flow: intent?.displayName ?? (intent?.description || run.intent) });
}

function isStale({ settings, input }: Turn, run: FlowRun): boolean {
  const hours = settings['turnkeep.flow.idle-hours'];
  if (!isUnderway(run) || waitsForOthers(run)) return false;
  return hours > 0 && input.now - (run.waiting.askedAt ?? input.now) >= hours * 3_600_000;
}

/** The acts that the text surely holds, whatever the open question is. */
export function actsIn(turn: Turn, text: string): Act[] {
  const bare = { awaiting: 'confirmation' as const, asked: [], question: '', values: {}, opening: false };
  const { acts, certainty } = readMessage(text, undefined, { ...bare, ...turn.clock }, turn.config.lexicon);
  return certainty === 'sure' ? acts : [];
}

export function handOn({ pass }: Turn, act: 'restart' | 'cancel'): StepOutcome {
  pass.understanding = { ...pass.understanding, understood: true, acts: [act] };
  pass.signals.dialogue_act = act === 'restart' ? 'RESET' : 'NEGATE';
  return 'understood';
}

function resume(turn: Turn): StepOutcome {
  turn.audit('FLOW_RESUMED');
  turn.notice('resuming');
  return askAgain(turn);
}

/** The open question is asked again after a pause. No "yes" from before the pause counts. */
export function askAgain(turn: Turn): StepOutcome {
  turn.pass.understanding.understood = true;
  if (waitsForOthers(turn.run)) return 'readyToAnswer';
  const { run, plan } = turn;
  const halted = plan?.halts.has(run.state);
  // The plan reads its lists and quotes afresh, unless a write has already been made on them.
  if (halted && finishedWrites(run).length === 0) {
    dropResults(run, ({ write }) => !write);
    reopenConfirmation(turn);
    delete run.stalled;
  }
  doubtConfirmation(run);
  turn.pass.signals.skip_schema_extraction = true;
  return halted ? 'runHasWork' : 'readyToAnswer';
}
