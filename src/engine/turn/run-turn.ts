import { failedTurn } from './failed-turn.ts';
import { loadVersion } from '../run/flow-runs.ts';
import { describeCalls } from '../reply/what-stands.ts';
import { scopeOf } from '../../expressions/scope.ts';
import { storableText, type JsonObject } from '../../data/json.ts';
import { hasOpenQuestion, waitingFor } from '../people/attention.ts';
import { concealTurn, watchTurn } from '../masking/conceal.ts';
import { runPipeline } from './pipeline.ts';
import { expectationOf } from '../reply/expectation.ts';
import { nextWake } from './timers.ts';
import type { Archive, TurnHost, TurnInput, TurnResult } from '../contract/turn-contract.ts';
import { messageOf } from '../../data/errors.ts';
import { TurnError } from '../../data/turn-error.ts';
import { Turn } from './turn.ts';
import { contextOf } from '../convengine/view.ts';
import { DEFAULT_WORDING, type Phrase } from '../contract/wording.ts';
import type { ConversationState } from '../contract/state.ts';
import { askedBy } from '../contract/waiting.ts';
import { isSecret } from '../masking/secrets.ts';
import { secretsAtStake } from '../masking/stray-numbers.ts';

/** Marks an error of the archive, which is the host's to handle: it may only be an outage. */
class ArchiveError extends Error {}

/** Runs one turn to its reply. A fault in a step, template or hook is a reply too. */
export async function runTurn(input: TurnInput, host: TurnHost): Promise<TurnResult> {
  const turn = new Turn(input, { ...host, archive: marked(host.archive) });
  watchTurn(turn);
  try {
    await loadVersion(turn);
    await runPipeline(turn);
    turn.audit('ENGINE_RETURN');
    return concealTurn(turn, resultOf(turn));
  } catch (error) {
    if (error instanceof ArchiveError) throw error.cause;
    return concealTurn(turn, failureOf(turn, error));
  }
}

function resultOf(turn: Turn): TurnResult {
  const { state, run, payload, modelCalls, finished } = turn;
  const { event } = turn.message;
  const waits = waitingFor(state);
  const context = { ...contextOf(turn), ...(finished && { finished: { ...finished } }) };
  const notices = turn.notices.filter(Boolean);
  if (payload!.type === 'JSON' && notices.length > 0) Object.assign(context, { notices });
  return {
    state,
    status: turn.blocked ? 'BLOCKED' : 'RUNNING',
    inputParams: state.params,
    wakeAt: nextWake(state),
    afterwards: turn.afterwards,
    ...secrecyOf(turn, state),
    reply: {
      success: true,
      intent: run.intent,
      state: run.state,
      payload: payload!,
      context,
      slotNames: Object.keys(run.slots),
      errorCode: null,
      message: null,
      recoverable: false,
      modelCalls,
      ...turn.naming,
      ...(waits && { waitingFor: waits }),
      ...((!waits || hasOpenQuestion(state)) && expectationOf(turn)),
      ...(event?.kind === 'operator' && !event.handBack && { from: 'operator' }),
    },
  };
}

/**
 * A turn that fails changes nothing, unless it made a write or only its wording failed: then its state is the
 * true one, and is kept.
 */
function failureOf(turn: Turn, error: unknown): TurnResult {
  const known = error instanceof TurnError;
  const { code, recoverable } = known ? error : { code: 'INTERNAL_ERROR', recoverable: false };
  const cause = storableText(messageOf(error));
  turn.audit(known ? 'ENGINE_KNOWN_FAILURE' : 'ENGINE_UNKNOWN_FAILURE', {
    errorCode: code,
    message: cause,
    recoverable,
  });

  const keeps = turn.writes.length > 0 || turn.step === 'ResponseResolutionStep';
  const message = known ? cause : `${turn.step} failed. The audit trail says why.`;
  const result = failedTurn(keeps ? turn.state : turn.input.state, code, message);
  const done = describeCalls(turn, turn.writes);
  const unknown = turn.run.stalled?.outcome === 'unknown';
  const sequel = unknown
    ? plainly(turn, 'outcomeUnknown')
    : done.length > 0
      ? plainly(turn, 'alreadyDone', { done })
      : '';
  const value = `${plainly(turn, 'turnFailed')} ${sequel}`.trim();
  Object.assign(result.reply, {
    recoverable,
    modelCalls: turn.modelCalls,
    payload: { type: 'ERROR', value },
  });
  return { ...result, wakeAt: nextWake(result.state), ...secrecyOf(turn, result.state) };
}

function secrecyOf(turn: Turn, state: ConversationState): Pick<TurnResult, 'maskedText' | 'expectsSecret'> {
  const asks = state.run.id === turn.run.id && askedBy(state.run).some((slot) => isSecret(turn, slot));
  if (asks) state.secretAskedIn = turn.number;
  const { text } = turn.message;
  const wasMasked = turn.secretText !== undefined || text !== turn.input.message.text;
  return {
    expectsSecret: asks || secretsAtStake(turn, state).length > 0,
    ...(wasMasked && { maskedText: text }),
  };
}

/** The pack's own wording may be what is broken. */
function plainly(turn: Turn, phrase: Phrase, values: JsonObject = {}): string {
  try {
    return turn.say(phrase, values);
  } catch {
    return DEFAULT_WORDING[phrase].render(scopeOf(values));
  }
}

function marked(archive: Archive): Archive {
  const mark = (cause: unknown): never => {
    throw new ArchiveError('The archive could not be read.', { cause });
  };
  return {
    config: (version) => archive.config(version).catch(mark),
    recentTurns: (afterTurn, limit) => archive.recentTurns(afterTurn, limit).catch(mark),
    searchTurns: (text, afterTurn, limit) => archive.searchTurns(text, afterTurn, limit).catch(mark),
  };
}
