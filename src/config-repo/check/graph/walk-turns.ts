/** Builds the state graph by taking every kind of turn from every place where a conversation can rest. */
import {
  ANY,
  covers,
  PHASES,
  SETTABLE_SIGNALS,
  UNKNOWN,
  type Config,
  type Phase,
  type Scoped,
} from '../../../engine/index.ts';
import { everyStep } from '../../compile/plans.ts';
import { RuleJudge } from './rule-judge.ts';
import {
  actionsAt,
  asksForYes,
  branchOut,
  identityOf,
  interactionAt,
  lackingAt,
  nextTurn,
  schemaAt,
  type RowRef,
  type Situation,
} from './situation.ts';
import { StateGraph } from './state-graph.ts';
import { callTasks, callTool, failed, type Walk } from './walk-calls.ts';
import { walkPlan } from './walk-plan.ts';
import { walkRules } from './walk-rules.ts';

export function walkConfig(config: Config, tasks?: Walk['tasks']): Walk {
  const walk = new TurnWalk(config, tasks);
  walk.fromEveryEntry();
  return walk;
}

class TurnWalk implements Walk {
  readonly graph = new StateGraph();
  readonly judge: RuleJudge;
  private readonly seen = new Set<string>();
  /** Taken in order, so that the first way found to a state is a short one. */
  private readonly turns: (() => void)[] = [];

  constructor(
    readonly config: Config,
    readonly tasks: Walk['tasks'],
  ) {
    this.judge = new RuleJudge(config);
  }

  isNew(point: string, at: Situation): boolean {
    return this.seen.size < this.seen.add(`${point} ${identityOf(at)}`).size;
  }

  fromEveryEntry(): void {
    const { classifiers, intents, planners, settings } = this.config;
    const resets = settings['ResetResolvedIntentStep.RESET_INTENT_CODES'];
    const entered = new Set([
      ...resets,
      ...classifiers.map(({ intent }) => intent),
      ...this.judge.rules.flatMap(({ action }) => ('intent' in action ? action.intent : [])),
      ...planners.rows
        .flatMap(({ plan }) => everyStep(plan?.steps ?? []))
        .flatMap((step) => ('intent' in step ? step.intent : [])),
    ]);
    for (const row of classifiers.filter(({ intent }) => !resets.includes(intent)))
      this.open(beginning(row, { table: 'ce_intent_classifier', id: row.id }));
    // A model can name any intent.
    for (const intent of [...intents.keys()].filter((code) => !entered.has(code)))
      this.open(beginning({ intent, state: 'IDLE' }, { table: 'ce_intent', id: intent }));
    const outside = beginning({ intent: UNKNOWN, state: UNKNOWN }, { table: 'ce_intent', id: UNKNOWN });
    this.answer({ ...outside, message: 'free' });
    for (const turn of this.turns) turn();
  }

  private rules(phase: Phase, situations: Situation[]): Situation[] {
    return branchOut(situations, (at) => walkRules(this, phase, at));
  }

  private open(at: Situation): void {
    this.graph.nodeAt(at).isEntry = true;
    this.proceed(this.rules('POST_AGENT_INTENT', [at]));
  }

  private answer(at: Situation): void {
    this.proceed(this.rules('POST_DIALOGUE_ACT', [at]));
  }

  /** The pipeline from extraction on. Where the engine goes back, it passes steps that have nothing left to do. */
  private proceed(situations: Situation[]): void {
    const fresh = situations.filter((at) => this.isNew('extraction', at));
    const extracted = branchOut(fresh, (at) => this.extract(at));
    const acted = branchOut(extracted, (at) => this.pendingAction(at));
    const called = branchOut(acted, (at) => this.directCall(at));
    const planned = branchOut(this.rules('PRE_AGENT_MCP', called), (at) => this.chain(at));
    for (const at of this.rules('PRE_RESPONSE_RESOLUTION', planned)) {
      const schema = schemaAt(this.config, at);
      const plan = this.config.planners.at(at.intent, at.state)[0]?.plan;
      const goesBack =
        (schema && schema.id !== at.extractedFor) || at.request || (plan && at.plannedIn !== at.state);
      if (goesBack && !at.failedIn) this.proceed([at]);
      else this.rest(at);
    }
  }

  private extract(before: Situation): Situation[] {
    const schema = schemaAt(this.config, before);
    if (!schema || schema.id === before.extractedFor) return [before];
    const at = { ...before, formId: schema.id, extractedFor: schema.id };
    if (at.message === 'yes' || at.message === 'retry') return [at];
    const lacking = at.message === 'no' ? [] : lackingAt(this.config, at);
    const complete = lacking.length > 0 ? [{ ...at, filled: [...at.filled, ...lacking] }] : [];
    return this.rules('POST_SCHEMA_EXTRACTION', [at, ...complete]);
  }

  private pendingAction(at: Situation): Situation[] {
    const retried = at.message === 'retry' && at.confirmation === 'accepted';
    if (at.action || !(retried || at.message === 'yes' || at.message === 'no')) return [at];
    const actions = actionsAt(this.config, at);
    if (actions.length === 0 || actionsAt(this.config, { ...at, state: at.startState }).length === 0)
      return [at];
    if (at.message === 'no') return [{ ...at, action: 'REJECTED' }];
    for (const action of actions) callTasks(this, at, action, { table: 'ce_pending_action', id: action.id });
    return [
      { ...at, action: 'EXECUTED', message: 'yes', stalled: undefined },
      { ...failed(at), action: 'FAILED' },
    ];
  }

  private directCall(before: Situation): Situation[] {
    const { request } = before;
    if (!request) return [before];
    const at = { ...before, request: undefined };
    const tool = this.config.toolByCode.get(request.code);
    if (tool && !covers(tool, at)) {
      this.graph.note({
        code: 'TOOL_OUT_OF_SCOPE',
        row: { table: 'ce_rule', id: request.by.id },
        message: `It asks for ${tool.code} in ${at.intent}/${at.state}, but that tool is scoped to ${tool.intent}/${tool.state}. Change the scope of one of them.`,
        certain: true,
      });
    }
    if (tool) callTool(this, at, request.code);
    else this.graph.call(at, request.code);
    return this.rules('POST_TOOL_EXECUTION', [
      { ...at, direct: 'SUCCESS', stalled: undefined },
      { ...failed(at), direct: 'ERROR' },
    ]);
  }

  private chain(before: Situation): Situation[] {
    if (before.plannedIn === before.state && before.chain) return [before];
    const at = { ...before, plannedIn: before.state };
    const [planner] = this.config.planners.inForce(at);
    const plan = planner?.plan;
    const tools = plan ? [] : this.config.tools.inForce(at).filter(({ plannable }) => plannable);
    if (at.failedIn || (!plan && tools.length === 0)) return [at];
    // Its first walk has found all that a plan which leads can do.
    if (plan?.leads && at.trail.by.table === 'ce_mcp_planner' && at.trail.before?.intent === at.intent)
      return [{ ...at, chain: 'ASKING' }];
    const unasked = at.message === 'no' || (at.stalled && at.message !== 'retry');
    if (!plan?.leads && (unasked || lackingAt(this.config, at).length > 0)) return [at];
    if (!this.isNew('chain', at)) return [];

    for (const { code } of tools) callTool(this, at, code.toLowerCase());
    const byModel: Situation[] = [
      { ...at, chain: 'ANSWERED', stalled: undefined },
      { ...failed(at), chain: 'ERROR' },
    ];
    const { endings, handovers } = plan
      ? walkPlan(this, planner, plan, at)
      : { endings: byModel, handovers: [] };
    for (const { at: from, intent } of handovers) {
      const state = this.config.classifiers.find((row) => row.intent === intent)?.state ?? 'IDLE';
      const row = { table: 'ce_mcp_planner', id: planner!.id } as const;
      this.graph.move(from, { intent, state }, row, 'start');
      this.turns.push(() => this.open(beginning({ intent, state }, { table: 'ce_intent', id: intent })));
    }
    return endings.flatMap((end) => (end.chain === 'ASKING' ? end : this.rules('POST_AGENT_MCP', [end])));
  }

  private rest(at: Situation): void {
    const { config } = this;
    const node = this.graph.nodeAt(at);
    const { mode, allows } = interactionAt(config, at);
    // Rules that took the run away from a failure have dealt with it, unless the new state offers the retry.
    const stalled = at.stalled && (!at.failedIn || at.failedIn === at.state || allows.includes('retry'));
    const unmoved = at.state === at.startState && at.message !== 'opening';
    const builtIn = at.failedIn === at.state || (unmoved && (stalled || at.action || at.intent === UNKNOWN));
    if (!builtIn) node.rests.push(at);
    node.stalls ||= Boolean(stalled);
    node.hasSchema ||= schemaAt(config, at) !== undefined;
    if (mode === 'FINAL' || (unmoved && at.action && !stalled)) return;

    const params = Object.fromEntries(
      Object.entries(at.params).filter(([key]) => !SETTABLE_SIGNALS.has(key)),
    );
    const next = (message: Situation['message'], confirmation = at.confirmation): void => {
      const turn = nextTurn({ ...at, stalled: stalled || undefined, params, confirmation }, message);
      if (this.isNew('turn', turn)) this.turns.push(() => this.answer(turn));
    };
    if (stalled) {
      next('retry');
      next('aside');
    } else if (lackingAt(config, at).length === 0 && asksForYes(config, at)) {
      next('yes', 'accepted');
      next('no', 'asked');
      next('aside', 'asked');
    } else if (node.hasSchema || this.hasRules(at)) next('free');
  }

  private hasRules({ intent, state }: Scoped): boolean {
    const { rules } = this.config;
    return (
      rules.POST_DIALOGUE_ACT.inForce({ intent, state }).length > 0 ||
      PHASES.some((phase) => [state, ANY].some((own) => rules[phase].at(intent, own).length > 0))
    );
  }
}

function beginning({ intent, state }: Scoped, by: RowRef): Situation {
  const trail = { intent, state, by, before: undefined };
  return nextTurn({ intent, state, filled: [], params: {}, trail }, 'opening');
}
