import { UnusableValue } from '../expressions/expression.ts';
import { changeState } from '../flow-runs.ts';
import type { Plan, PlanStep, SayStep } from '../plan.ts';
import type { Turn } from '../turn.ts';
import { templateScope } from '../view.ts';
import { runCalls } from './call-step.ts';
import { collect } from './collect-step.ts';
import { beginUndo, undoWrites } from './compensation.ts';
import { confirm } from './confirm-step.ts';
import { faulted, type Ending, type StepEnding } from './ending.ts';
import { stopAt } from './rulings.ts';
import { startFlow } from './start-step.ts';

/** Walks the plan from its first step. A step whose outcome still holds is passed without a call or a question. */
export async function runPlan(turn: Turn, plan: Plan): Promise<Ending> {
  const { run } = turn;
  let ending: Ending;
  try {
    const walked = run.undoing ? undefined : await new Walk(turn, plan).toEnding();
    ending = run.undoing ? await undoWrites(turn, plan, run.undoing) : walked!;
  } catch (error) {
    if (!(error instanceof UnusableValue)) throw error;
    // The reads are dropped, so that a retry asks again and does not judge the same answer.
    run.observations = run.observations.filter(({ write, as }) => write || !error.roots.includes(as!));
    ending = faulted('INVALID_TOOL_RESULT', error.message);
  }
  if (plan.busyState && (ending.kind === 'faulted' || ending.kind === 'waiting'))
    changeState(turn, plan.busyState);
  if (turn.pass.resent && ending.kind === 'asking') turn.notice('resent');
  return ending;
}

class Walk {
  /** The tools called so far. */
  private trail: string[] = [];

  constructor(
    private readonly turn: Turn,
    private readonly plan: Plan,
  ) {}

  /** After a stop that clears values it begins again. The same stop twice would never end, and so ends the run. */
  async toEnding(): Promise<Ending> {
    const { turn, plan } = this;
    const stops = new Set<object>();
    for (;;) {
      delete turn.run.collecting;
      this.trail = [];
      const ending = await this.through(plan.steps);
      if (!ending) return this.finish(plan.answer?.render(templateScope(turn)) ?? '');
      if (ending.kind !== 'again') return ending;
      if (stops.has(ending.ruling)) return { kind: 'abandoned', status: 'STOPPED', text: '' };
      stops.add(ending.ruling);
      turn.notices.push(ending.answer);
    }
  }

  private finish(answer: string): Ending {
    if (this.plan.state) changeState(this.turn, this.plan.state);
    const saidNothing = answer === '' && this.plan.leads && this.turn.notices.length === 0;
    return { kind: 'answered', answer: saidNothing ? this.turn.say('done') : answer };
  }

  private async through(steps: PlanStep[]): Promise<StepEnding | undefined> {
    for (const step of steps) {
      const ending = this.applies(step) ? await this.take(step) : undefined;
      if (ending) return ending;
    }
    return undefined;
  }

  private applies({ when }: PlanStep): boolean {
    return when?.test(templateScope(this.turn)) ?? true;
  }

  private async take(step: PlanStep): Promise<StepEnding | undefined> {
    const { turn, plan, trail } = this;
    switch (step.kind) {
      case 'call':
        return await runCalls(turn, plan, [step], trail);
      case 'parallel':
        return await runCalls(
          turn,
          plan,
          step.calls.filter((call) => this.applies(call)),
          trail,
        );
      case 'collect':
        return collect(turn, plan, step);
      case 'confirm': {
        const answer = confirm(turn, step);
        if (answer === 'declined') return (await this.through(step.declined!)) ?? this.finish('');
        return answer === 'asking' ? { kind: 'asking' } : undefined;
      }
      case 'say':
        return this.say(step);
      case 'branch':
        return await this.through(step.test.test(templateScope(turn)) ? step.then : step.else);
      case 'start':
        return await startFlow(turn, step);
    }
  }

  /** What is said in passing is said once, however often the plan passes it. */
  private say({ text: template, state }: SayStep): StepEnding | undefined {
    const { turn, plan } = this;
    const text = template.render(templateScope(turn));
    if (state) {
      const undoes = state !== plan.state && beginUndo(turn, plan, { text, state });
      return undoes
        ? { kind: 'stopped', answer: text }
        : stopAt(turn, { answer: template, state, clear: [] });
    }
    if (turn.run.said?.includes(text)) return undefined;
    turn.run.said = [...(turn.run.said ?? []).slice(-SAID_KEPT), text];
    turn.notices.push(text);
    return undefined;
  }
}

const SAID_KEPT = 20;
