/** Each name that a template, a plan or a rule reads must have something that provides it. */
import type { Config, Rule } from '../../engine/config.ts';
import { parseExpression, pathOf } from '../../engine/expressions/parse.ts';
import type { PlanStep, Ruling } from '../../engine/plan.ts';
import { ANY } from '../../engine/scope-index.ts';
import { ENGINE_KEYS } from '../../engine/signals.ts';
import type { Template } from '../../engine/templates/template.ts';
import { tokensOf } from '../../engine/templates/tokens.ts';
import { isTemplateName } from '../../engine/view.ts';
import { everyStep } from '../compile/plans.ts';
import { keysSetBy } from '../compile/rules.ts';
import { nearest } from '../findings.ts';
import { CONTEXT_KEYS, isSessionFact } from './graph/facts.ts';
import type { RowRef } from './graph/situation.ts';
import type { Walk } from './graph/walk-calls.ts';
import type { Review } from './review.ts';

type Source = 'slots' | 'results' | 'params' | 'containers';
type Reader = Pick<Template, 'source' | 'paths'> | undefined;

const WELL_KNOWN = [
  'user_input',
  'context',
  'schema_json',
  'missing_labels',
  'container_data',
  'schemaComplete',
  'inputParams',
];
const CHAIN_KEYS = ['observations', 'finalAnswer', 'lifecycle', 'toolExecution'];

export function checkVariables(review: Review, { judge, graph }: Walk): void {
  const { config } = review;
  const names = new Names(config, judge.rules);
  const check = (row: RowRef, intent: string, reader: Reader, needs: (path: string[]) => boolean): void => {
    for (const path of reader?.paths ?? []) {
      const known = names.insteadOf(intent, path);
      if (!known) continue;
      const mend = known.meant
        ? `Did you mean ${known.meant}?`
        : 'Add it as a slot, set it in a rule, or list it in turnkeep.input-params.';
      review.reportUnlessCode(
        'UNKNOWN_VARIABLE',
        row,
        `Nothing provides the variable ${path.join('.')}. ${mend}`,
        needs(path),
      );
    }
  };
  const checkText = (row: RowRef, intent: string, text: Template | undefined, isUsed = true): void =>
    check(row, intent, text, (path) => isUsed && isRequired(text!, path));

  for (const { id, intent, exact } of config.responses.rows)
    checkText({ table: 'ce_response', id }, intent, exact);
  const derived = graph.nodes().filter((node) => config.responses.inForce(node)[0]?.type === 'DERIVED');
  const used = new Set(derived.flatMap((node) => config.prompts.inForce(node)));
  for (const prompt of config.prompts.rows) {
    const row = { table: 'ce_prompt_template', id: prompt.id } as const;
    for (const text of [prompt.system, prompt.user])
      checkText(row, prompt.intent, text, used.has(prompt) || prompt.type === 'SCHEMA_JSON');
  }
  for (const { id, intent, system, user, plan } of config.planners.rows) {
    const row = { table: 'ce_mcp_planner', id } as const;
    for (const text of [system, user, plan?.answer]) checkText(row, intent, text);
    for (const reader of everyStep(plan?.steps ?? []).flatMap(readersOf)) {
      if (reader && 'render' in reader) checkText(row, intent, reader as Template);
      else check(row, intent, reader, () => !/\?[:?.]|null/.test(reader!.source));
    }
  }
  // These texts also see the details of their event, so only a likely slip is reported.
  for (const { id, intent, message, errorMessage } of config.verbose.rows) {
    const paths = [message, errorMessage].flatMap((text) => text?.paths ?? []);
    const slips = paths.filter((path) => names.isSlipOfSlot(intent, path[0]!));
    check({ table: 'ce_verbose', id }, intent, { source: '', paths: slips }, () => false);
  }
  for (const rule of judge.rules) {
    for (const path of judge.pathsOf(rule)) {
      const known = names.insteadOfFact(rule.intent, path);
      if (!known) continue;
      const mend = known.meant
        ? `Did you mean ${known.meant}?`
        : 'Add it as a slot, or read it from inputParams.';
      review.warn(
        'UNKNOWN_FACT',
        { table: 'ce_rule', id: rule.id },
        `Its condition reads ${path.join('.')}, which nothing provides. ${mend}`,
      );
    }
  }
}

function readersOf(step: PlanStep): Reader[] {
  const answers = (...rulings: (Ruling | undefined)[]): Reader[] => rulings.map((ruling) => ruling?.answer);
  switch (step.kind) {
    case 'call': {
      const args = [...(step.args ?? []), ...(step.undo?.args ?? [])].map(([, value]) => value);
      const stops = step.stops.map(({ when }) => when);
      return [step.when, ...args, ...stops, step.wait?.waiting, ...answers(...step.stops, step.wait?.late)];
    }
    case 'collect':
      return [step.when, step.choices?.from, ...answers(step.choices?.empty, step.attempts?.then)];
    case 'say':
      return [step.when, step.text];
    case 'branch':
      return [step.test];
    case 'start':
      return [step.when, ...step.values.map(([, value]) => value)];
    default:
      return [step.when];
  }
}

/** Whether the turn fails without it, as it does for a plain path in `{{ }}` that no condition guards. */
function isRequired({ source }: Template, path: string[]): boolean {
  let depth = 0;
  return tokensOf(source).some((token) => {
    if (token.kind === 'if' || token.kind === 'each') depth++;
    if (token.kind.startsWith('/')) depth--;
    return (
      depth === 0 &&
      token.kind === 'value' &&
      token.required &&
      String(pathOf(parseExpression(token.source))) === String(path)
    );
  });
}

interface Unknown {
  meant: string | undefined;
}

/** The names that the rows provide, by intent. */
class Names {
  private readonly byIntent = new Map<string, Set<string>>();

  constructor(config: Config, rules: Rule[]) {
    for (const { intent, form } of config.schemas.rows)
      this.add(
        'slots',
        intent,
        form.slots.map(({ name }) => name),
      );
    for (const { intent, plan } of config.planners.rows)
      this.add('results', intent, plan?.calls.map(({ name }) => name) ?? []);
    for (const { intent, bean } of config.pendingActions.rows) this.add('results', intent, [bean]);
    for (const { intent, inputParam } of config.containers.rows) this.add('containers', intent, [inputParam]);
    // Parameters go with a run into the intent that a rule sets.
    const handing = new Set(
      rules.filter(({ action }) => action.kind === 'SET_INTENT').map(({ intent }) => intent),
    );
    for (const { intent, action } of rules) {
      this.add(
        'params',
        handing.has(intent) || handing.has(ANY) ? ANY : intent,
        action.kind === 'SET_TASK' ? ['task_result'] : keysSetBy(action),
      );
      if (action.kind === 'SET_TASK') this.add('results', intent, [action.bean]);
    }
    this.add('params', ANY, config.settings['turnkeep.input-params']);
  }

  /** Nothing if a template can read the path. */
  insteadOf(intent: string, [root = '', key, inner]: string[]): Unknown | undefined {
    const all = (...sources: Source[]): string[] => this.of(intent, sources);
    const own = all('slots', 'results', 'params');
    if (own.includes(root) || root === 'callback_url') return undefined;
    if (!isTemplateName(root)) return among(root, [...own, ...WELL_KNOWN, ...ENGINE_KEYS]);
    if (key === undefined) return undefined;
    if (root === 'context')
      return key === 'mcp' && inner
        ? among(inner, CHAIN_KEYS)
        : among(key, [...all('slots'), ...CONTEXT_KEYS]);
    if (root === 'mcp') return among(key, CHAIN_KEYS);
    if (root === 'slots' || root === 'schema_json') return among(key, all('slots'));
    if (root === 'container_data') return among(key, all('containers'));
    if (root === 'tool_result') return among(key, ['status', 'tool_code', 'tool_group', 'result', 'error']);
    return root === 'inputParams' ? among(key, [...all('params'), ...ENGINE_KEYS]) : undefined;
  }

  /** Nothing if a rule can read the path. It sees all that a caller sends, so there only a near miss counts. */
  insteadOfFact(intent: string, path: string[]): Unknown | undefined {
    const [root = '', key] = path;
    if (root === 'context' || root === 'mcp') return this.insteadOf(intent, path);
    if (root === 'inputParams') {
      const unknown = this.insteadOf(intent, path);
      return unknown?.meant ? unknown : undefined;
    }
    if (root === 'results' && key) return among(key, this.of(intent, ['results']));
    if (isSessionFact(root)) return undefined;
    const unknown = among(root, [
      ...this.of(intent, ['slots']),
      ...CONTEXT_KEYS,
      ...WELL_KNOWN.filter(isSessionFact),
    ]);
    const isParam = ENGINE_KEYS.has(root) || this.of(intent, ['params']).includes(root);
    return unknown && isParam ? { meant: `inputParams.${root}` } : unknown;
  }

  isSlipOfSlot(intent: string, name: string): boolean {
    return among(name, this.of(intent, ['slots']))?.meant !== undefined;
  }

  /** A row for ANY may be used in any intent, so it may name what any of them provides. */
  private of(intent: string, sources: Source[]): string[] {
    const scopes = intent === ANY ? [''] : [intent, ANY];
    return sources.flatMap((source) =>
      scopes.flatMap((scope) => [...(this.byIntent.get(`${source} ${scope}`) ?? [])]),
    );
  }

  private add(source: Source, intent: string, names: string[]): void {
    for (const key of [`${source} ${intent}`, `${source} `]) {
      const known = this.byIntent.get(key) ?? new Set<string>();
      for (const name of names) known.add(name);
      this.byIntent.set(key, known);
    }
  }
}

function among(name: string, known: string[]): Unknown | undefined {
  return known.includes(name) ? undefined : { meant: nearest(name, known) };
}
