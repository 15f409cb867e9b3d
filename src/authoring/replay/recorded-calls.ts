/** Answers a turn's effects from its journal. Nothing here can make a call. */
import type { EffectRequest, ModelRequest, Outcome } from '../../effects/effects.ts';
import { sameJson, writeJson, type Json, type JsonObject } from '../../data/json.ts';
import { lastingRequest } from '../../store/turns/stored-request.ts';
import { unsigned, type RecordedTurn } from './reads.ts';

/** What a report shows of a call. A model's has no `args`. */
export interface ShownCall {
  kind: EffectRequest['kind'];
  name: string;
  args?: JsonObject;
}

export interface Difference {
  what: string;
  before: Json;
  after: Json;
}

type Entry = RecordedTurn['journal']['entries'][string];

const NO_ANSWER: Outcome = {
  kind: 'failed',
  error: { code: 'NOT_RECORDED', message: 'No answer is recorded.', final: true },
};

export class RecordedCalls {
  readonly asked: ShownCall[] = [];
  /** In prompts, and in how a tool is defined. */
  readonly differences: Difference[] = [];
  /** The first call that has no recorded answer. What the turn does after it means nothing. */
  unanswered: ShownCall | undefined;
  private readonly unused: Set<Entry>;

  /** `writeKeys` is filled with the replay's key for each recorded one. */
  constructor(
    { journal }: RecordedTurn,
    private readonly writeKeys: Map<string, string>,
  ) {
    this.unused = new Set(Object.values(journal.entries));
  }

  answer(given: EffectRequest): Outcome {
    if (this.unanswered) return NO_ANSWER;
    const request = unsigned(lastingRequest(given));
    this.asked.push(shownCall(request));
    const namesakes = [...this.unused].filter(
      ({ request: { kind, name } }) => kind === request.kind && name === request.name,
    );
    const entry = namesakes.find((one) => sameJson(question(one.request), question(request)));
    if (!entry?.outcome) {
      const before = namesakes[0]?.request;
      if (before?.kind === 'model' && request.kind === 'model')
        this.differences.push(promptDifference(before, request));
      this.unanswered = shownCall(request);
      return NO_ANSWER;
    }
    this.unused.delete(entry);
    if (entry.request.kind !== 'model' && request.kind !== 'model') {
      if (entry.request.writeKey && request.writeKey)
        this.writeKeys.set(entry.request.writeKey, request.writeKey);
      const [before, after] = [definition(entry.request), definition(request)];
      for (const key of Object.keys({ ...before, ...after }).filter(
        (one) => !sameJson(before[one], after[one]),
      ))
        this.differences.push({
          what: `${key} of ${request.name}`,
          before: before[key] ?? null,
          after: after[key] ?? null,
        });
    }
    return structuredClone(entry.outcome);
  }
}

export function shownCall(request: EffectRequest): ShownCall {
  const { kind, name } = request;
  return request.kind === 'model' ? { kind, name } : { kind, name, args: request.args };
}

function question(request: EffectRequest): unknown {
  return request.kind === 'model' ? [request.messages, request.schema] : request.args;
}

/** A connection's name holds that of its pack's folder, which a candidate need not share. */
function definition(request: Exclude<EffectRequest, ModelRequest>): JsonObject {
  const { connection, ...target } = request.kind === 'tool' ? request.target : ({} as JsonObject);
  return {
    ...target,
    safety: request.safety,
    connection: typeof connection === 'string' ? connection.split('/').at(-1)! : null,
  };
}

/** The first line that differs. */
function promptDifference(before: ModelRequest, after: ModelRequest): Difference {
  const linesOf = ({ messages, schema }: ModelRequest): string[] => [
    ...messages.flatMap(({ content }) => content.split('\n')),
    ...(schema ? [writeJson(schema)] : []),
  ];
  const [was, is] = [linesOf(before), linesOf(after)];
  const found = was.findIndex((line, index) => line !== is[index]);
  const at = found < 0 ? was.length : found;
  return { what: `prompt to ${after.name}, line ${at + 1}`, before: was[at] ?? null, after: is[at] ?? null };
}
