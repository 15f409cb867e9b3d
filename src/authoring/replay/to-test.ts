/** A stored conversation as a conversation test, which expects what was said and scripts what was answered. */
import { writeJson } from '../../data/json.ts';
import { Refusal } from '../../client/refusal.ts';
import type { EffectRequest, Outcome } from '../../effects/effects.ts';
import { MASK } from '../../data/mask.ts';
import type { Answer, ConversationTest, Scripts, TestTurn, TextMatch } from '../pack-tests/test-shape.ts';
import type { RecordedTurn } from './reads.ts';
import { obstacleIn } from './rerun.ts';

export interface SavedTest {
  test: ConversationTest;
  /** What the test lacks of the conversation. */
  notes: string[];
}

interface Made {
  request: EffectRequest;
  outcome: Outcome;
}

/** A test has a callback address of its own. */
const CALLBACK_ADDRESS = /https?:[^\s"]*?callback[^\s"]*?\[secret\]/;

export function testOf(all: RecordedTurn[]): SavedTest {
  const stop = all.find(obstacleIn);
  const turns = stop ? all.slice(0, all.indexOf(stop)) : all;
  if (turns.length === 0)
    throw new Refusal('INVALID_REQUEST', `No test can be made from turn 1: ${obstacleIn(stop!)}.`);
  const incomplete = turns.filter((turn) => turn.incomplete).map(({ number }) => number);
  const digests = new Map(
    all.flatMap(({ pin: { digest } }) => (digest ? [[digest.through, digest.text]] : [])),
  );
  const writes = new Map<string, Outcome['kind']>();
  let now = 0;
  const written = turns.map((turn, index): TestTurn => {
    now = Math.max(now, turn.pin.now);
    const input = inputOf(turn, () => turns.slice(index), writes);
    const made = callsMade(turn, writes);
    const digest = digests.get(turn.number);
    const model = {
      ...scriptsOf(made, true),
      ...(digest !== undefined && { summarise: { result: digest } }),
    };
    return {
      ...input,
      now: new Date(now).toISOString(),
      tools: scriptsOf(made, false),
      ...(Object.keys(model).length > 0 && { model }),
      ...expectationsOf(turn, made),
    };
  });
  return {
    test: {
      name: `conversation ${turns[0]!.conversationId}`,
      now: written[0]!.now,
      // A test has a model only if it names one.
      ...(turns.some(({ pin }) => pin.hasModel) && { model: {} }),
      turns: written,
    },
    notes: [
      ...(stop ? [`The test ends before turn ${stop.number}: ${obstacleIn(stop)}.`] : []),
      ...(incomplete.length > 0
        ? [`Not all inputParams of turn ${incomplete.join(', ')} were stored. Add those that the pack reads.`]
        : []),
    ],
  };
}

function inputOf(
  turn: RecordedTurn,
  onward: () => RecordedTurn[],
  writes: Map<string, Outcome['kind']>,
): TestTurn {
  const { text, event, choiceId, reset, locale, timeZone, caller } = turn.content;
  if (event?.kind === 'timer') return {};
  if (event?.kind === 'callback') return { callback: { wait: event.wait, result: event.result } };
  if (event?.kind === 'operator') return event.handBack ? { handBack: true } : { operator: event.text };
  if (event?.kind === 'approval') {
    const { approval, granted, reason } = event;
    return granted ? { approve: approval } : { refuse: { action: approval, reason } };
  }
  if (event) {
    const { tool, outcome, writeKey } = event;
    writes.set(writeKey, outcome);
    // The operator's result shows in the first turn that asks for the write again.
    const [result] = onward()
      .flatMap(({ journal }) => Object.values(journal.entries))
      .flatMap(({ request, outcome: got }) =>
        keyOf(request) === writeKey && got?.kind === 'succeeded' ? [got.result] : [],
      );
    return { settle: { tool, outcome, ...(outcome === 'succeeded' && { result }) } };
  }
  return {
    user: text || (choiceId || reset ? undefined : ''),
    choiceId,
    reset,
    locale,
    timeZone,
    claims: caller && { ...caller.claims, sub: caller.id },
    inputParams: turn.inputParams ?? undefined,
    inReplyTo: turn.seenTurn === turn.number - 1 ? undefined : turn.seenTurn,
  };
}

/** Without the writes that the ledger answered, which a test is not asked for either. */
function callsMade({ journal }: RecordedTurn, writes: Map<string, Outcome['kind']>): Made[] {
  const made: Made[] = [];
  for (const { request, outcome } of Object.values(journal.entries)) {
    if (!outcome || outcome.kind === 'blocked') continue;
    const key = keyOf(request);
    const before = key && writes.get(key);
    if (before === 'succeeded' || (before === 'unknown' && 'safety' in request && request.safety === 'once'))
      continue;
    if (key) writes.set(key, outcome.kind);
    made.push({ request, outcome });
  }
  const afterwards = (journal.afterwards ?? []).filter(({ kind }) => kind !== 'model');
  return [
    ...made,
    ...afterwards.map((request): Made => ({ request, outcome: { kind: 'succeeded', result: {} } })),
  ];
}

function keyOf(request: EffectRequest): string | undefined {
  return request.kind === 'model' ? undefined : request.writeKey;
}

function scriptsOf(made: Made[], ofModel: boolean): Scripts | undefined {
  const scripts = new Map<string, Answer[]>();
  for (const { request, outcome } of made)
    if ((request.kind === 'model') === ofModel)
      scripts.set(request.name, [...(scripts.get(request.name) ?? []), answerOf(outcome)]);
  if (scripts.size === 0) return undefined;
  return Object.fromEntries([...scripts].map(([name, list]) => [name, list.length > 1 ? list : list[0]!]));
}

function answerOf(outcome: Outcome): Answer {
  if (outcome.kind === 'succeeded') return { result: outcome.result };
  if (outcome.kind !== 'failed') return { fails: 'unknown' };
  const { code, message, status = 0, body, final } = outcome.error;
  return { fails: final ? 'refused' : 'unsent', ...(status >= 300 && { status, body }), code, message };
}

function expectationsOf({ reply, conversationId }: RecordedTurn, made: Made[]): TestTurn {
  const calls = made.flatMap(({ request }) => {
    if (request.kind === 'model') return [];
    const { name, args } = request;
    const text = writeJson(args);
    const fixed =
      request.kind === 'tool' && !text.includes(MASK) && !text.includes(writeJson(conversationId));
    return [fixed ? { name, args } : name];
  });
  const { intent, state, errorCode, payload } = reply;
  return {
    intent,
    state,
    error: errorCode ?? undefined,
    reply: textOf(payload.value, conversationId),
    calls,
  };
}

/** A test has its own id too, so a reply that names either is matched by its other parts. */
function textOf(text: string, conversationId: string): TextMatch | undefined {
  const parts = text.split(CALLBACK_ADDRESS).flatMap((part) => part.split(conversationId));
  if (parts.length === 1) return text;
  return parts.some(Boolean) ? { contains: parts.filter(Boolean) } : undefined;
}
