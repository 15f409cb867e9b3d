/** One phase of rules, as the engine's `runRules` would run it, with every outcome that is possible. */
import {
  ANY,
  FAILURE_NAMES,
  makesCall,
  MESSAGE_NAMES,
  reads,
  UNKNOWN,
  type Phase,
  type Rule,
} from '../../../engine/index.ts';
import { requestedTool } from '../../compile/compile-config.ts';
import { keysSetBy } from '../../compile/rules.ts';
import type { Possible, Truth } from './conditions.ts';
import {
  asksForYes,
  branchOut,
  guessesOf,
  identityOf,
  interactionAt,
  type Guess,
  type Situation,
} from './situation.ts';
import { callTasks, type Walk } from './walk-calls.ts';

interface Branch {
  at: Situation;
  fired: Rule[];
}

const moves = ({ action }: Rule): boolean => action.kind === 'SET_STATE' || action.kind === 'SET_INTENT';
const scopeName = ({ intent, state }: Situation): string => `${intent}/${state}`;

/** It leaves out the outcomes that an earlier call has given for the same situation. */
export function walkRules(walk: Walk, phase: Phase, start: Situation): Situation[] {
  return follow(walk, phase, { at: start, fired: [] }, []);
}

function follow(walk: Walk, phase: Phase, { at, fired }: Branch, visited: string[]): Situation[] {
  const here = scopeName(at);
  if (here === visited.at(-1)) return [at];
  if (visited.includes(here)) {
    noteCycle(walk, at, fired.filter(moves), [...visited.slice(visited.indexOf(here)), here]);
    return [];
  }
  walk.graph.nodeAt(at).phases.add(phase);
  const rules = walk.config.rules[phase].inForce(at).filter((rule) => !fired.includes(rule));
  if (rules.length === 0) return [at];
  if (!walk.isNew(phase, at)) return [];
  noteCollisions(walk, at, rules.filter(moves));
  const branches = rules.reduce(
    (open, rule) => distinct(branchOut(open, (branch) => tryRule(walk, rule, branch))),
    [{ at, fired }],
  );
  return branchOut(branches, (branch) => follow(walk, phase, branch, [...visited, here]));
}

function distinct(branches: Branch[]): Branch[] {
  if (branches.length < 3) return branches;
  return [...new Map(branches.toReversed().map((one) => [identityOf(one.at), one])).values()].reverse();
}

function truthOf(walk: Walk, rule: Rule, at: Situation): Truth {
  return isHeldBack(walk, rule, at) ? false : walk.judge.truthOf(rule, at);
}

function isHeldBack({ config }: Walk, rule: Rule, at: Situation): boolean {
  if (!at.stalled || !(moves(rule) || makesCall(rule.action))) return false;
  if (reads(rule, [...FAILURE_NAMES, 'tool_result'])) return false;
  if (at.failedIn) return rule.state !== at.state || at.state === at.failedIn;
  if (at.message === 'retry') return false;
  return (
    interactionAt(config, at).mode !== 'ERROR' && rule.condition.on !== 'text' && !reads(rule, MESSAGE_NAMES)
  );
}

function tryRule(walk: Walk, rule: Rule, branch: Branch): Branch[] {
  const { at } = branch;
  const truth = truthOf(walk, rule, at);
  if (!truth) return [branch];
  walk.graph.fired.add(rule);
  const stores = keysSetBy(rule.action).some((key) => walk.judge.follows(at.intent, key));
  if (!stores && !moves(rule) && !makesCall(rule.action)) return [branch];
  const supposed = truth === true ? at : supposing(at, rule, true);
  const taken = { at: apply(walk, rule, supposed), fired: [...branch.fired, rule] };
  if (truth === true) return [taken];
  // That a text did not match says nothing of the facts, so it only marks a situation as one with a guess.
  if (rule.condition.on === 'text' && at.lastGuess) return [branch, taken];
  return [{ ...branch, at: supposing(at, rule, false) }, taken];
}

function supposing(at: Situation, rule: Rule, fired: boolean): Situation {
  return { ...at, lastGuess: { rule, fired, at } };
}

function apply(walk: Walk, rule: Rule, at: Situation): Situation {
  const { config, graph, judge } = walk;
  const { action } = rule;
  const row = { table: 'ce_rule', id: rule.id } as const;
  const label = rule.condition.on === 'nothing' ? `rule ${rule.id}` : `rule ${rule.id}: ${rule.pattern}`;
  switch (action.kind) {
    case 'SET_STATE': {
      const moved = graph.move(at, { ...at, state: action.state }, row, label);
      // One "yes" answers one question.
      const asksAnew =
        at.message === 'yes'
          ? moved.state !== at.startState && interactionAt(config, moved).allows.includes('affirm')
          : at.message === 'free' && asksForYes(config, moved);
      return asksAnew ? { ...moved, message: 'aside' } : moved;
    }
    case 'SET_INTENT': {
      if (action.intent === at.intent) return at;
      const moved = graph.move(at, { ...at, intent: action.intent }, row, label);
      if (at.intent === UNKNOWN) graph.nodeAt(moved).isEntry = true;
      const filled = at.filled.filter((slot) => judge.facts.slots.get(action.intent)?.has(slot));
      return { ...moved, filled, formId: undefined, confirmation: undefined, stalled: undefined };
    }
    case 'SET_TASK':
      callTasks(walk, at, action, row);
      graph.nodeAt(at).stalls = true;
      return at;
    default: {
      const stored = keysSetBy(action)
        .filter((key) => judge.follows(at.intent, key))
        .map((key): [string, Possible] => [key, 'values' in action ? [action.values[key]!] : 'any']);
      const [code = ''] = requestedTool(rule);
      const request = makesCall(action) ? !at.direct && { code, by: rule } : at.request;
      return {
        ...at,
        params: { ...at.params, ...Object.fromEntries(stored) },
        request: request || undefined,
      };
    }
  }
}

function noteCycle({ graph, judge }: Walk, at: Situation, movers: Rule[], scopes: string[]): void {
  const rules = movers.slice(1 - scopes.length);
  const guesses = guessesOf(at).filter(({ rule, fired }) => fired && rules.includes(rule));
  const alike = guesses.every(({ rule }) => rule.pattern === guesses[0]!.rule.pattern);
  const together = (a: Guess, b: Guess): boolean => a === b || judge.overlap(a, b);
  if (!alike && !guesses.every((a) => guesses.every((b) => together(a, b)))) return;
  const ids = rules.map(({ id }) => id).sort((a, b) => a - b);
  graph.note({
    code: 'RULE_CYCLE',
    row: { table: 'ce_rule', id: ids.at(-1)! },
    message: `Rules ${ids.join(', ')} of ${rules[0]!.phase} loop within one turn, which fails it: ${scopes.join(' -> ')}. Give one of them a condition that the others exclude.`,
    certain: alike,
  });
}

/** Every rule of the scope that matches fires, so of two moves the later one wins. */
function noteCollisions(walk: Walk, at: Situation, rules: Rule[]): void {
  for (const [index, early] of rules.slice(0, -1).entries()) {
    const first = truthOf(walk, early, at);
    if (!first) continue;
    const after = early.action.kind === 'SET_STATE' ? { ...at, state: early.action.state } : at;
    for (const late of rules.slice(index + 1)) {
      const [a, b] = [early, late].map(({ actionValue }) => actionValue!.trim().toUpperCase());
      const second = late.action.kind === early.action.kind && a !== b && truthOf(walk, late, after);
      if (!second) continue;
      const shadows =
        late.condition.on === 'nothing' || (late.pattern === early.pattern && late.type === early.type);
      // A way out that is open in every state is meant to win.
      if (!shadows && late.state === ANY && early.state !== ANY && second !== true) continue;
      const meet =
        first === true || second === true
          ? ![early, late].some(({ condition }) => condition.on === 'text') ||
            early.condition.on === 'nothing' ||
            shadows
          : walk.judge.overlap({ rule: early, fired: true, at }, { rule: late, fired: true, at: after });
      if (!meet) continue;
      const cause = shadows
        ? `It is shadowed by rule ${late.id}, which matches whenever it does`
        : `It collides with rule ${late.id}: both can match`;
      walk.graph.note({
        code: shadows ? 'SHADOWED_RULE' : 'RULE_COLLISION',
        row: { table: 'ce_rule', id: early.id },
        message: `${cause} in ${scopeName(at)}. The later rule wins, so the move to ${a} ends in ${b}. Make their conditions exclude each other, or remove one.`,
        certain: shadows && (early.state !== ANY || late.state === ANY),
      });
    }
  }
}
