import { ANY, ENGINE_KEYS, isTemplateName, type Config, type Rule } from '../../engine/index.ts';
import { keysSetBy } from '../compile/rules.ts';
import { nearest } from '../findings.ts';
import { CONTEXT_KEYS, isSessionFact } from './graph/facts.ts';

type Source = 'slots' | 'results' | 'params' | 'containers';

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

interface Unknown {
  meant: string | undefined;
}

/** The names that the rows provide, by intent. */
export class Names {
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
