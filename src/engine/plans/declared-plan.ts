import { UnusableValue, type Expression } from '../../expressions/expression.ts';
import type { CallStep, Plan, PlanStep, SayStep } from '../contract/plan.ts';
import { dropResults, finishedWrites, recordOf, sealedSteps } from '../run/records.ts';
import type { Turn } from '../turn/turn.ts';
import { templateScope } from '../convengine/view.ts';
import { runCalls } from './call-step.ts';
import { collect } from './collect-step.ts';
import { beginUndo, undoWrites } from './compensation.ts';
import { confirm } from './confirm-step.ts';
import { faulted, type Ending, type StepEnding } from './ending.ts';
import { slotsBehind } from './plan-call.ts';
import { stopAt } from './rulings.ts';
import { startFlow } from './start-step.ts';
import { lockedOut } from './attempts.ts';

/** Walks the plan from its first step. A step whose record still holds is passed without a call or a question. */
export async function runPlan(turn: Turn, plan: Plan): Promise<Ending> {
  const { run } = turn;
  let ending: Ending;
  try {
    const walked = run.undoing ? undefined : await walkToEnding(turn, plan);
    ending = run.undoing ? await undoWrites(turn, plan, run.undoing) : walked!;
  } catch (error) {
    if (!(error instanceof UnusableValue)) throw error;
    // The reads are dropped, so that a retry asks again and does not judge the same answer.
    dropResults(run, ({ write, as }) => !write && error.roots.includes(as!));
    ending = faulted('INVALID_TOOL_RESULT', error.message);
  }
  if (ending.kind === 'faulted' || ending.kind === 'waiting') ending.state = plan.busyState;
  if (turn.pass.resent && ending.kind === 'asking') turn.notice('resent');
  return ending;
}

/** After a stop that clears values, the walk begins again. The same stop twice would never end, and so ends the run. */
async function walkToEnding(turn: Turn, plan: Plan): Promise<Ending> {
  const stops = new Set<object>();
  for (;;) {
    delete turn.run.collecting;
    const walk = new Walk(turn, plan);
    const ending = await walk.through(plan.steps);
    if (!ending) return walk.finish(plan.answer?.render(templateScope(turn)) ?? '');
    if (ending.kind !== 'again') return ending;
    if (stops.has(ending.ruling)) return { kind: 'abandoned', status: 'STOPPED', text: '' };
    stops.add(ending.ruling);
    turn.notices.push(ending.answer);
  }
}

/** One trip down a plan's steps, until one of them halts it. */
class Walk {
  /** The tools passed so far, for the guardrail on their order. */
  private readonly tools: string[] = [];
  /** The addresses of the steps passed so far, which the next write seals. */
  private readonly passed: string[] = [];
  private readonly sealed: Set<string>;

  constructor(
    private readonly turn: Turn,
    private readonly plan: Plan,
  ) {
    this.sealed = sealedSteps(turn.run);
  }

  finish(answer: string): Ending {
    const { state } = this.plan;
    // A plan with a last state of its own has the last word, so it must say something.
    const isSilent = state && answer === '' && this.turn.notices.length === 0;
    return { kind: 'answered', answer: isSilent ? this.turn.say('done') : answer, state };
  }

  async through(steps: PlanStep[]): Promise<StepEnding | undefined> {
    for (const step of steps) {
      const ending = this.decide(step, step.when) ? await this.take(step) : undefined;
      if (ending) return ending;
    }
    return undefined;
  }

  /** Passes a step, and gives whether its condition holds. A sealed step keeps the answer that it had. */
  private decide({ address }: PlanStep, condition: Expression | undefined): boolean {
    const { turn } = this;
    if (this.passed.at(-1) !== address) this.passed.push(address);
    if (!condition) return true;
    const record = recordOf(turn.run, address);
    if (record.taken === undefined || !this.isSettled(address)) {
      record.taken = condition.test(templateScope(turn));
      record.reads = slotsBehind(turn, condition.paths);
    }
    return record.taken;
  }

  /** Whether the step is sealed, or is itself a write that stands. */
  private isSettled(address: string): boolean {
    return this.sealed.has(address) || finishedWrites(this.turn.run).some(({ step }) => step === address);
  }

  private async take(step: PlanStep): Promise<StepEnding | undefined> {
    const { turn, plan } = this;
    switch (step.kind) {
      case 'call':
        return await this.call([step]);
      case 'parallel':
        return await this.call(step.calls.filter((call) => this.decide(call, call.when)));
      case 'collect':
        return collect(turn, plan, step);
      case 'confirm': {
        const answer = confirm(turn, step, this.sealed.has(step.address));
        if (answer === 'declined') return (await this.through(step.declined!)) ?? this.finish('');
        return answer === 'asking' ? { kind: 'asking', state: step.state } : undefined;
      }
      case 'say':
        return this.sealed.has(step.address) ? undefined : this.say(step);
      case 'branch':
        return await this.through(this.decide(step, step.test) ? step.then : step.else);
      case 'start':
        return await startFlow(turn, step);
    }
  }

  private async call(steps: CallStep[]): Promise<StepEnding | undefined> {
    const { turn, plan, passed, tools } = this;
    const open = steps.filter(({ address }) => !this.sealed.has(address));
    const locked = lockedOut(turn, plan, open);
    if (locked) return stopAt(turn, locked);
    // Noted before the call, so that a write of unknown outcome seals too.
    for (const { address } of open.filter((step) => step.seals))
      recordOf(turn.run, address).follows = passed.filter((other) => other !== address);
    const ending = await runCalls(turn, plan, open, tools.at(-1));
    tools.push(...steps.map(({ tool }) => turn.config.toolByCode.get(tool)?.code ?? tool));
    return ending;
  }

  /** What is said in passing is said once, however often the plan passes it. */
  private say({ address, text: template, state, outcome }: SayStep): StepEnding | undefined {
    const { turn, plan } = this;
    const text = template.render(templateScope(turn));
    if (state) {
      return outcome === 'failure' && beginUndo(turn, plan, { text, state })
        ? { kind: 'stopped', answer: text }
        : stopAt(turn, { answer: template, state, clear: [] });
    }
    if (!turn.run.steps.some(({ said }) => said === text)) turn.notices.push(text);
    recordOf(turn.run, address).said = text;
    return undefined;
  }
}
