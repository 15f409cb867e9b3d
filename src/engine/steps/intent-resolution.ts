import { withoutNegatedRequests } from '../../language/index.ts';
import { isSensitive } from '../calls/guarded.ts';
import { PHASES } from '../contract/config.ts';
import { acceptedConfirmation, doubtConfirmation } from '../run/confirmation.ts';
import { beginRun, endRun, interruptRun, isUnderway, resumeRun } from '../run/flow-runs.ts';
import { Pass, understood, type Request } from '../turn/pass.ts';
import { helpAfter } from '../reply/help.ts';
import { runRules } from '../rules/run-rules.ts';
import { UNKNOWN, type Scoped } from '../contract/scope-index.ts';
import { stop, type Step, type StepOutcome } from '../turn/step.ts';
import type { Turn } from '../turn/turn.ts';

/** Keeps the current run, or enters the intent that the message asks for. A run under way waits on the stack. */
export const intentResolution: Step = {
  name: 'IntentResolutionStep',
  async run(turn) {
    const { run, pass } = turn;
    const { request } = pass.understanding;
    const underway = isUnderway(run);
    turn.audit('INTENT_RESOLVE_START', { previousIntent: run.intent, intentLocked: underway });
    if (request?.candidates.length) {
      if (!answersOpenQuestion(turn)) return await follow(turn, request);
      pass.deferred = request;
    } else if (request && underway) {
      pass.apology = turn.say('cannotAnswer');
    }
    if (underway || pass.offersValues || (pass.signals.skip_intent_resolution && run.intent !== UNKNOWN)) {
      const reason =
        turn.missing.length > 0
          ? 'SCHEMA_COLLECTION'
          : pass.signals.skip_intent_resolution
            ? 'POLICY'
            : 'STICKY_INTENT';
      turn.audit(`INTENT_RESOLVE_SKIPPED_${reason}`);
      turn.audit('INTENT_RESOLVED', { source: 'CURRENT_RUN' });
      return;
    }
    turn.audit('INTENT_CLASSIFIER_NO_MATCH', { userText: pass.text });
    if (!listens(turn)) endRun(turn);
    turn.audit('INTENT_RESOLVE_NO_CHANGE');
    if (turn.run.intent === UNKNOWN) answerOutsideFlow(turn);
  },
};

/** The message also does something for the current run, which comes first. */
function answersOpenQuestion({ pass }: Turn): boolean {
  return (
    pass.offersValues ||
    pass.decision !== undefined ||
    pass.signals.routing_decision !== 'CONTINUE_STANDARD_FLOW'
  );
}

/** A run with no open question stays only if its state has rules of its own, or the caller sent data for it. */
function listens(turn: Turn): boolean {
  const { run, config, pass } = turn;
  if (turn.interaction.mode === 'FINAL' || acceptedConfirmation(turn)?.state === run.state) return false;
  if (run.state !== pass.startState || (pass.text.trim() === '' && Object.keys(turn.offered).length > 0))
    return true;
  const rules = PHASES.flatMap((phase) => config.rules[phase].at(run.intent, run.state));
  return rules.some(
    ({ phase, condition }) => condition.on !== 'nothing' && !/AGENT_INTENT|POST_.*(TOOL|MCP)/.test(phase),
  );
}

function answerOutsideFlow(turn: Turn): void {
  const { pass } = turn;
  const refuses =
    pass.reading.certainty !== 'sure' && withoutNegatedRequests(pass.text, turn.config.lexicon) !== pass.text;
  const idle = ['AFFIRM', 'NEGATE'].includes(pass.signals.dialogue_act) || pass.has('retry') || refuses;
  const courtesies = [pass.has('thanks') && turn.say('welcome'), pass.has('farewell') && turn.say('goodbye')];
  const own = courtesies.filter(Boolean).join(' ') || (idle && turn.say('nothingPending'));
  const opening = pass.has('restart')
    ? 'restarted'
    : pass.has('greeting')
      ? 'hello'
      : pass.understanding.understood
        ? undefined
        : 'notUnderstood';
  const decision = own ? { next: { kind: 'nothing' as const }, text: own } : helpAfter(turn, opening);
  pass.decision = decision && { ...decision, unlessLeft: UNKNOWN };
}

async function follow(turn: Turn, request: Request): Promise<StepOutcome> {
  if (request.candidates.length > 1) return askWhich(turn, request);
  const [scope] = request.candidates as [Scoped];
  const { run, pass } = turn;
  if (isUnderway(run) && run.intent !== scope.intent) {
    turn.interrupted ??= { pass, run };
    interruptRun(turn);
    turn.audit('FLOW_INTERRUPTED', { by: scope.intent });
  }
  if (turn.interrupted?.pass === pass || request.text !== pass.text) turn.pass = passFor(turn, request);

  const waiting = turn.state.stack.find(({ intent }) => intent === scope.intent);
  if (waiting) {
    await resumeRun(turn, waiting);
    turn.pass.startState = waiting.state;
    doubtConfirmation(waiting);
    turn.audit('INTENT_RESOLVED', { source: 'STACK' });
    turn.notice('resuming');
    return 'readyToAnswer';
  }
  beginRun(turn, scope).sensitive =
    isSensitive(turn, pass.text) || isSensitive(turn, request.text) || undefined;
  turn.pass.opening = true;
  // The new run has asked nothing yet, so its rules must not see a "yes".
  if (turn.pass.signals.dialogue_act === 'AFFIRM') turn.pass.signals.dialogue_act = 'NEW_REQUEST';
  const found = { resolvedIntent: scope.intent, source: request.source };
  if (request.source === 'CLASSIFIER')
    turn.audit('INTENT_CLASSIFICATION_MATCHED', { matchedByRule: 'id' in scope ? Number(scope.id) : null });
  else
    turn.audit(
      'INTENT_AGENT_ACCEPTED',
      { scores: pass.signals.intent_scores },
      { source: 'AgentIntentResolver', determinant: 'AGENT_INTENT_ACCEPTED' },
    );
  turn.audit(`INTENT_RESOLVED_BY_${request.source}`, found);
  turn.audit('INTENT_RESOLVED', found);
  return await runRules(turn, 'POST_AGENT_INTENT');
}

/** A pass of its own for a request, free of what the message said to the run that it interrupts. */
export function passFor({ pass: before }: Turn, request: Request): Pass {
  const pass = new Pass(request.text);
  pass.understanding = understood({ certain: false, request });
  pass.signals.intent_scores = before.signals.intent_scores;
  pass.signals.dialogue_act = before.has('question') ? 'QUESTION' : 'NEW_REQUEST';
  pass.signals.standalone_query = before.signals.standalone_query;
  pass.signals.memory_recall = before.signals.memory_recall;
  return pass;
}

function askWhich(turn: Turn, { text, candidates, source }: Request): StepOutcome {
  const options = candidates
    .slice(0, turn.settings['convengine.flow.disambiguation.max-options'])
    .map(({ intent, state }) => {
      const row = turn.active.intents.get(intent);
      return { id: intent, intent, state, label: row?.displayName ?? (row?.description || intent) };
    });
  const question = turn.say('whichIntent', { options: options.map(({ label }) => label) });
  const intents = options.map(({ intent }) => intent);
  turn.pass.signals.intent_collision_candidates = intents;
  if (source === 'CLASSIFIER')
    turn.audit('INTENT_CLASSIFIER_COLLISION', { userText: text, matchedIntents: intents });
  else
    turn.audit(
      'INTENT_AGENT_COLLISION',
      { question, candidates: intents },
      { source: 'AgentIntentResolver', determinant: 'AGENT_INTENT_COLLISION' },
    );
  turn.audit('INTENT_COLLISION_DETECTED', { question });
  if (!isUnderway(turn.run)) endRun(turn);
  doubtConfirmation(turn.run);
  turn.state.clarification = { kind: 'intent', question, text, options };
  return stop(turn, question);
}
