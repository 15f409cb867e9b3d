/** Every way in which a declared plan can end a turn. */
import type { CallStep, Plan, Planner, PlanStep, Ruling } from '../../../engine/index.ts';
import { identityOf, type Situation } from './situation.ts';
import { callTool, failed, type Walk } from './walk-calls.ts';

export interface PlanEndings {
  /** With `chain` set to how the plan ended. */
  endings: Situation[];
  /** The intents that it can hand over to. */
  handovers: { at: Situation; intent: string }[];
}

interface Position {
  at: Situation;
  /** What has been passed since the last state, for the label of the next move. */
  passed: string[];
  /** The conditions of the steps just before, and whether each is supposed to hold. */
  supposed: Record<string, boolean>;
}

export function walkPlan(walk: Walk, planner: Planner, plan: Plan, at: Situation): PlanEndings {
  const walker = new PlanWalker(walk, planner, plan);
  // A plan that leads is walked from its start at every turn, and asks for its own confirmations.
  const start = plan.leads ? { ...at, confirmation: undefined, lastGuess: undefined } : at;
  walker.finish(walker.through(plan.steps, [{ at: start, passed: [], supposed: {} }]));
  return walker;
}

const POSITIONS_KEPT = 64;

class PlanWalker implements PlanEndings {
  readonly endings: Situation[] = [];
  readonly handovers: PlanEndings['handovers'] = [];

  constructor(
    private readonly walk: Walk,
    private readonly planner: Planner,
    private readonly plan: Plan,
  ) {}

  through(steps: PlanStep[], start: Position[]): Position[] {
    return steps.reduce((positions, step) => {
      const next = positions.flatMap((position) => {
        const [taking, passing] = split(position, step.when?.source);
        return [...passing, ...taking.flatMap((one) => this.take(step, one))];
      });
      const named = next.map((one) => [identityOf(one.at) + JSON.stringify(one.supposed), one] as const);
      return [...new Map(named).values()].slice(0, POSITIONS_KEPT);
    }, start);
  }

  finish(positions: Position[]): void {
    for (const position of positions) this.end(position, this.plan.state, 'ANSWERED');
  }

  private take(step: PlanStep, position: Position): Position[] {
    switch (step.kind) {
      case 'call':
        return [this.call(step, position)];
      case 'parallel':
        return [step.calls.reduce((before, call) => this.call(call, before), position)];
      case 'branch': {
        const [yes, no] = split(position, step.test.source);
        return [...this.through(step.then, yes), ...this.through(step.else, no)];
      }
      case 'say':
        if (!step.state) return [position];
        this.end(position, step.state, 'STOPPED');
        return [];
      case 'start':
        this.handovers.push({ at: position.at, intent: step.intent });
        return [];
      case 'collect': {
        this.stop(position, step.choices?.empty, 'nothing to choose');
        const asked = this.ask(position, step.state);
        this.stop(asked, step.attempts?.then, 'too many attempts');
        return [asked];
      }
      case 'confirm': {
        const asked = this.ask(position, step.state);
        const answer = (word: string, confirmation: Situation['confirmation']): Position => ({
          ...asked,
          at: { ...asked.at, confirmation },
          passed: [word],
        });
        if (step.declined) this.finish(this.through(step.declined, [answer('no', 'asked')]));
        return [answer('yes', 'accepted')];
      }
    }
  }

  private call(step: CallStep, before: Position): Position {
    callTool(this.walk, before.at, step.tool);
    if (step.undo) this.walk.graph.call(before.at, step.undo.tool);
    const position = { ...before, passed: [...before.passed, step.name] };
    const busy = this.moveTo({ ...before, passed: ['a call fails'] }, this.plan.busyState);
    this.endings.push({ ...failed(busy), chain: 'ERROR' });
    const upTo = { ...before, passed: [] };
    for (const stop of step.stops)
      this.stop(upTo, stop, stop.when?.source ?? `${step.name}: ${stop.statuses.join(', ')}`);
    this.stop(upTo, step.wait?.late, `${step.name} is late`);
    return position;
  }

  private ask(position: Position, state: string): Position {
    const at = this.moveTo(position, state);
    this.walk.graph.nodeAt(at).isLed = true;
    this.endings.push({ ...at, chain: 'ASKING' });
    return { ...position, at, passed: [] };
  }

  private stop(position: Position, ruling: Ruling | undefined, cause: string): void {
    // With no state to go to, the run ends in the engine's own words, or the plan asks again.
    if (!ruling || (!ruling.state && (this.plan.leads || ruling.clear.length === 0))) return;
    const { at } = position;
    const filled = at.filled.filter((slot) => !ruling.clear.includes(slot));
    const confirmation = ruling.clear.length > 0 && at.confirmation ? 'asked' : at.confirmation;
    this.end({ ...position, at: { ...at, filled, confirmation }, passed: [cause] }, ruling.state, 'STOPPED');
  }

  private end(position: Position, state: string | undefined, chain: Situation['chain']): void {
    this.endings.push({ ...this.moveTo(position, state), chain, stalled: undefined });
  }

  private moveTo({ at, passed }: Position, state = at.state): Situation {
    const row = { table: 'ce_mcp_planner', id: this.planner.id } as const;
    return this.walk.graph.move(at, { ...at, state }, row, passed.join(', '));
  }
}

/** Those for which the condition holds, and those for which it does not. The same words give the same answer. */
function split(position: Position, condition: string | undefined): [Position[], Position[]] {
  if (condition === undefined) return [[position], []];
  const supposing = (holds: boolean): Position[] => {
    if (position.supposed[condition] === !holds) return [];
    const supposed = Object.fromEntries([...Object.entries(position.supposed).slice(-2), [condition, holds]]);
    return [
      { ...position, supposed, passed: holds ? [...position.passed, `if ${condition}`] : position.passed },
    ];
  };
  return [supposing(true), supposing(false)];
}
