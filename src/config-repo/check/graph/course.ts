/** Adds the course of one supposed turn to the graph: its moves, its calls and where it ends. */
import { UNKNOWN, type Rule, type Turn } from '../../../engine/index.ts';
import type { MessageKind } from './facts.ts';
import { EXPLORED } from './forks.ts';
import type { Judged } from './rule-judge.ts';
import type { RowRef, StateGraph, StateNode, Trail } from './state-graph.ts';

export class Course {
  trail: Trail;
  /** What the plan has passed since the last move, for the label of the next. */
  passed: string[];

  constructor(
    private readonly graph: StateGraph,
    private readonly from: Trail,
    private readonly message: MessageKind,
  ) {
    this.trail = from;
    this.passed = message === 'yes' || message === 'no' ? [message] : [];
  }

  /** Gives the run's node, and notes any move that led there: by the rule, or else by the plan. */
  arrive(turn: Turn, rule?: Rule): StateNode {
    const [{ intent, state, refusals }, { config }] = [turn.run, turn];
    const { trail, graph } = this;
    if (intent === trail.intent && state === trail.state) return graph.nodeAt(trail);
    // The run has ended, and what a message does outside any flow is explored on its own.
    if (intent === UNKNOWN && !rule) throw EXPLORED;
    const [planner] = config.planners.inForce(trail);
    const byPlan: RowRef = planner ? { table: 'ce_mcp_planner', id: planner.id } : trail.by;
    const by: RowRef = rule ? { table: 'ce_rule', id: rule.id } : byPlan;
    const condition = rule && rule.condition.on !== 'nothing' ? `: ${rule.pattern}` : '';
    const to = graph.nodeAt((this.trail = { intent, state, by, before: trail }));
    // A stand-in allows one attempt, where the real step allows more.
    if (refusals && turn.interaction.mode === 'FINAL') this.passed.push('too often');
    // After a retry the plan goes the way that it would have gone at first.
    if (rule || this.message !== 'retry')
      graph.move(trail, to, by, rule ? `rule ${rule.id}${condition}` : this.passed.join(', '));
    to.isEntry ||= intent !== trail.intent && (!rule || trail.intent === UNKNOWN);
    this.passed = [];
    this.noteYes();
    return to;
  }

  call(turn: Turn, name: string): void {
    this.arrive(turn).calls.add(name);
    this.noteYes();
  }

  /** The state's own response answers the turn, whose message `gaveValues` or did not. */
  respond(turn: Turn, guesses: Judged[], gaveValues: boolean): void {
    const { run, pass, missing } = turn;
    const node = this.arrive(turn);
    if (run.intent === UNKNOWN && run.state === UNKNOWN) return;
    const lacks = missing.length > 0;
    const stayed = this.message === 'opening' || pass.startState === run.state;
    const called = pass.signals.mcp_status === 'ANSWER' || pass.signals.tool_status || pass.failed;
    const isStuck = gaveValues && !lacks && stayed && !called && guesses.length === 0;
    node.rests.push({ trail: this.trail, guesses, lacks, isStuck });
  }

  end(turn: Turn): void {
    const node = this.arrive(turn);
    node.stalls ||= turn.awaits === 'retry';
    node.isLed ||= turn.pass.signals.mcp_status === 'ASKING';
    node.hasSchema ||= turn.schema !== undefined;
  }

  private noteYes(): void {
    if (this.message === 'yes') this.graph.nodeAt(this.from).takesYes = true;
  }
}
