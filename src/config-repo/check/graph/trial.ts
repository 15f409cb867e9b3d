/** One way in which one turn can go. It answers what the engine cannot know, and notes what goes wrong. */
import {
  asksForConfirmation,
  makesCall,
  movesRun,
  offeredActions,
  understood,
  UNKNOWN,
  type Call,
  type CallPolicy,
  type ConversationState,
  type Message,
  type Rule,
  type Suppositions,
  type Turn,
  type Understanding,
} from '../../../engine/index.ts';
import { writeJson, type JsonObject } from '../../../data/json.ts';
import { TurnError } from '../../../data/turn-error.ts';
import type { Outcome } from '../../../effects/effects.ts';
import { keysSetBy } from '../../compile/rules.ts';
import { ANYTHING, SOME, type MessageKind, type View } from './facts.ts';
import { collision, cycle, outOfScope, unconfirmedWrite } from './mishaps.ts';
import type { Judged, RuleJudge } from './rule-judge.ts';
import { SHARED, type Unknown } from './stand-in.ts';
import { scopeName, type StateGraph, type Trail } from './state-graph.ts';
import { Course } from './course.ts';
import { Forks, progressOf, standingOf } from './forks.ts';

export interface Explored {
  graph: StateGraph;
  judge: RuleJudge;
  /** The slots of each intent's schemas. */
  slots: Map<string, View['slots']>;
}

/** A conversation at rest, and its next message. */
export interface Start {
  kind: MessageKind;
  /** The message gives every value that is asked for, or skips it where it may. */
  fills?: boolean;
  sent?: Partial<Message>;
  number: number;
  state: ConversationState | null;
  trail: Trail;
  /** What has been supposed of the plan's conditions. */
  supposed: Map<string, boolean>;
}

const FAILED = { kind: 'failed', error: { code: 'FAILED', message: SOME } } as const;
const ACTS = { yes: 'affirm', no: 'negate', retry: 'retry' } as const;

export class Trial implements Suppositions {
  private turn!: Turn;
  private kind: MessageKind;
  private supposed: Start['supposed'];
  private readonly course: Course;
  /** The rules whose matching was supposed, and those that have fired, each with the scope that it was judged in. */
  private readonly guesses: Judged[] = [];
  private readonly fired: (Judged & { scope: string })[] = [];

  constructor(
    private readonly found: Explored,
    private readonly start: Start,
    private readonly forks: Forks,
  ) {
    [this.kind, this.supposed] = [start.kind, start.supposed];
    this.course = new Course(found.graph, start.trail, start.kind);
  }

  meaning(turn: Turn): Understanding {
    const { kind, fills, trail } = this.start;
    this.turn = turn;
    if (kind === 'opening')
      return understood({ request: { text: '', candidates: [trail], source: 'CLASSIFIER' } });
    // A later step may ask for a slot that was skipped, and never for one that was filled.
    if (fills && turn.required.length === 0) return understood({ acts: ['skip'] });
    const given = fills
      ? turn.missing.map((name) => [name, turn.plan?.choosing.has(name) ? { ids: ['1'] } : SOME])
      : [];
    const actions = kind === 'yes' ? offeredActions(turn) : [];
    return understood({
      acts: kind in ACTS ? [ACTS[kind as keyof typeof ACTS]] : [],
      values: Object.fromEntries(given) as JsonObject,
      actionKey: actions.length > 1 ? actions[this.fork('action', actions.length)]!.key : undefined,
    });
  }

  matches(turn: Turn, rule: Rule, facts: () => JsonObject, earlier: Rule[]): boolean {
    const { graph, judge, slots } = this.found;
    if (this.kind === 'opening' && rule.phase === 'POST_DIALOGUE_ACT') return false;
    this.course.arrive(turn);
    const { intent } = turn.run;
    const view = (): View => ({
      turn,
      message: this.kind,
      facts,
      slots: slots.get(intent),
      followed: judge.followedIn(intent),
    });
    const judged = judge.judge(rule, this.kind, view);
    const hasFired = graph.canFire.get(rule.id);
    graph.canFire.set(rule.id, hasFired || judged.truth !== false);
    if (!judged.truth) return false;
    const rivals =
      movesRun(rule) && earlier.length > 0
        ? this.fired.slice(-earlier.length).filter((one) => movesRun(one.rule))
        : [];
    for (const rival of rivals) graph.note(collision(judge, rival, judged, rivals[0]!.scope));

    if (judged.truth === 'maybe') {
      const matters =
        movesRun(rule) ||
        makesCall(rule.action) ||
        keysSetBy(rule.action).some((key) => view().followed.includes(key));
      // Where a move overrides a guessed one, the turn ends as if the second had fired alone.
      if (!matters || (hasFired && rivals.some(({ truth }) => truth === 'maybe'))) return false;
      const target = scopeName({ intent, state: turn.run.state, ...rule.action });
      const leadsBack = this.fired.some(({ scope }) => scope === target);
      judged.fired = this.fork(`rule ${rule.id} ${leadsBack}`, 2) === 1;
      if (judged.fired || rule.condition.on !== 'text') this.guesses.push(judged);
      if (!judged.fired) return false;
    }
    this.fired.push({ ...judged, scope: scopeName(turn.run) });
    return true;
  }

  /** Whether a plan's condition holds. It stays as it was first supposed. */
  holds({ key, place, label, ends }: Unknown): boolean {
    if (!this.supposed.has(key)) {
      const holds = this.fork(place, 2) === 1;
      this.supposed = new Map(this.supposed).set(key, holds);
      if (holds) this.course.passed = ends ? [label] : [...this.course.passed, label];
    }
    return this.supposed.get(key)!;
  }

  outcome(turn: Turn, call: Call, policy: CallPolicy | undefined): Outcome {
    const { kind, name, step, origin, undoes } = call;
    if (kind === 'task' && !origin) return { kind: 'succeeded', result: { valid: true } };
    const { course } = this;
    course.call(turn, name);
    const needsYes = policy?.safety !== 'read' && policy?.needsConfirmation && !undoes;
    if (needsYes && !turn.run.confirmations.at(-1)?.acceptedTurn)
      this.found.graph.note(unconfirmedWrite(turn, call, course.trail, this.guesses));
    const stops = turn.plan?.calls.find(({ address }) => address === step)?.stops ?? [];
    const statuses = stops.flatMap((stop) => stop.statuses.slice(0, 1));
    const way = this.fork(`call ${step}`, statuses.length + 2);
    const status = statuses[way - 1];
    this.course.passed =
      way === 0 ? [...this.course.passed, step] : [status ? `${step}: ${status}` : 'a call fails'];
    return way === 0
      ? { kind: 'succeeded', result: ANYTHING }
      : { ...FAILED, error: { ...FAILED.error, status } };
  }

  /** The model planner calls any one of its tools and then answers, or answers at once, or fails. */
  modelAnswer({ config, run, pass }: Turn, key: string): Outcome {
    if (!key.startsWith('model:plan')) return FAILED;
    const tools = config.tools.inForce(run).filter(({ plannable }) => plannable);
    const hasCalled = tools.some(({ code }) => code === pass.signals.mcp_tool_code);
    const way = hasCalled ? tools.length : this.fork('planner', tools.length + 2);
    const decision = {
      action: tools[way] ? 'CALL_TOOL' : 'ANSWER',
      tool_code: tools[way]?.code,
      answer: SOME,
    };
    return way > tools.length ? FAILED : { kind: 'succeeded', result: writeJson(decision) };
  }

  note(turn: Turn, stage: string, { status, tool_code: code }: JsonObject): void {
    const { graph } = this.found;
    this.turn = turn;
    const { course, start } = this;
    if (stage === 'INTENT_RESOLVED' && start.kind === 'opening') course.arrive(turn).isEntry = true;
    if (stage === 'FLOW_HANDED_OVER') course.passed = ['start'];
    if (stage === 'RESOLVE_RESPONSE')
      course.respond(turn, this.guesses, !!(start.fills ?? start.sent?.inputParams));
    if (stage === 'RULE_APPLIED') {
      course.arrive(turn, this.fired.at(-1)!.rule);
      // A message that brings the run to a confirmation is not an answer to it.
      if (this.kind === 'free' && asksForConfirmation(turn)) this.kind = 'aside';
    }
    if (status !== 'SKIPPED_SCOPE_MISMATCH') return;
    const asker = this.fired.findLast(({ rule }) => makesCall(rule.action));
    graph.note(
      asker && outOfScope(asker.rule, turn.config.toolByCode.get((code as string).toLowerCase())!, turn.run),
    );
  }

  fail(error: unknown): undefined {
    if (!(error instanceof TurnError)) throw error;
    if (error.code !== 'RULE_CYCLE') return;
    const [movers, here] = [this.fired.filter(({ rule }) => movesRun(rule)), scopeName(this.turn.run)];
    const round = movers.slice(movers.findLastIndex(({ scope }) => scope === here));
    this.found.graph.note(cycle(this.found.judge, round, [...round.map(({ scope }) => scope), here]));
  }

  /** Gives the conversation as the turn has left it, unless one like it has been found before. */
  finish(turn: Turn): Omit<Start, 'kind'> | undefined {
    const { run, state, number, awaits } = turn;
    if (run.intent === UNKNOWN && run.state === UNKNOWN) return undefined;
    this.course.end(turn);
    if (!this.forks.isNew(`${awaits} ${this.lasting()}`)) return undefined;
    return { state, number: number + 1, trail: this.course.trail, supposed: this.supposed };
  }

  private fork(place: string, count: number): number {
    return this.forks.take(count, () => {
      const byFacts = this.guesses.some(({ rule }) => rule.condition.on !== 'text');
      const asker = this.kind === 'yes' && this.start.trail.state;
      return [place, this.kind, asker, byFacts, progressOf(this.turn), this.lasting()].join(' ');
    });
  }

  /** What lasts from turn to turn. It is equal for conversations that can go on in the same ways. */
  private lasting(): string {
    const { intent, slots, params } = this.turn.run;
    const filled = Object.keys(slots).filter((name) => this.found.slots.get(intent)?.get(name)?.required);
    const stored = this.found.judge.followedIn(intent).map((key) => writeJson(params[key]));
    const shared = [...this.supposed].filter(([key]) => key.startsWith(SHARED)).sort();
    return [standingOf(this.turn), filled.length, stored, shared].join(' ');
  }
}
