/** A configuration with the real one's states, rules and plans, which needs no real value in order to run. */
import {
  ANY,
  PHASES,
  ScopeIndex,
  type Config,
  type Planner,
  type Response,
  type Rule,
  type Schema,
  type Tool,
} from '../../../engine/index.ts';
import type { Json } from '../../../data/json.ts';
import type { Expression } from '../../../expressions/expression.ts';
import type { Slot } from '../../../language/index.ts';
import { ANYTHING, SOME } from './facts.ts';

/** A condition in a plan. Those with the same `key` hold or fail together. */
export interface Unknown {
  key: string;
  /** Tells it from the same words elsewhere in the plan. */
  place: string;
  label: string;
  /** If it holds, it ends the plan, and is all that the move's label need say. */
  ends: boolean;
}

/** Marks the keys that several conditions share. Each of those can double the ways through a plan. */
export const SHARED = '=';
const MOST_SHARED = 6;
const TEXT = { source: SOME, paths: [], render: (): string => SOME };

/** `holds` is asked in place of each condition of a plan. */
export function standInFor(config: Config, holds: (unknown: Unknown) => boolean): Config {
  const schemas = config.schemas.rows.map(takingAnything);
  const response = {
    id: 0,
    intent: ANY,
    state: ANY,
    format: 'TEXT',
    type: 'EXACT',
    locale: null,
    exact: TEXT,
  };
  const rules = PHASES.map((phase) => [phase, new ScopeIndex(config.rules[phase].rows.map(storingAnything))]);
  return {
    ...config,
    settings: {
      ...config.settings,
      'convengine.mcp.guardrail.enabled': false,
    },
    verboseDeterminants: new Set(),
    containers: new ScopeIndex([]),
    // A missing response or tool is reported elsewhere, and must not hide what lies behind it.
    responses: new ScopeIndex([response as unknown as Response]),
    toolByCode: new EveryTool(config.toolByCode),
    schemas: new ScopeIndex(schemas),
    schemaById: new Map(schemas.map((schema) => [schema.id, schema])),
    rules: Object.fromEntries(rules) as Config['rules'],
    planners: new ScopeIndex(config.planners.rows.map((planner) => withUnknowns(planner, holds))),
  };
}

class EveryTool extends Map<string, Tool> {
  override has = (): boolean => true;

  override get(code: string): Tool {
    const read = { code, intent: ANY, state: ANY, safety: 'read', params: [], claimed: [] };
    return super.get(code) ?? (read as unknown as Tool);
  }
}

function takingAnything({ form, ...row }: Schema): Schema {
  const slots = form.slots.map((slot): Slot => ({ ...slot, accept: (value) => ({ ok: true, value }) }));
  const [byName, required] = [new Map(slots.map((slot) => [slot.name, slot])), form.missing({})];
  const missing = (values: object): string[] => required.filter((name) => !Object.hasOwn(values, name));
  return { ...row, form: { ...form, slots, slot: (name) => byName.get(name), missing } };
}

function storingAnything(rule: Rule): Rule {
  const { action } = rule;
  return 'key' in action
    ? { ...rule, action: { kind: 'SET_INPUT_PARAM', values: { [action.key]: ANYTHING } } }
    : rule;
}

/** Copies the planner part by part, so that a new kind of step needs nothing here. */
function withUnknowns(planner: Planner, holds: (unknown: Unknown) => boolean): Planner {
  const copies = new Map<object, unknown>();
  const conditions: Unknown[] = [];
  const standIn = (expression: Expression, name: string): Expression => {
    const { source } = expression;
    const label = { from: 'nothing to choose', stop: source }[name];
    const place = `${planner.id}.${copies.size}`;
    const unknown = {
      key: place,
      place,
      label: label ?? `if ${source}`,
      ends: label !== undefined,
    };
    if (name === 'when' || name === 'test') conditions.push(unknown);
    // A list of choices is empty or has two items, and each item is its own value.
    const list = (): Json => (holds(unknown) ? [] : ['1', '2']);
    const evaluate: Expression['evaluate'] =
      name === 'from' ? list : (scope) => name === 'value' && scope.lookup('item');
    return { ...expression, evaluate, test: () => holds(unknown) };
  };
  const copyOf = (part: object, name: string): unknown => {
    if (part instanceof Set) return part;
    if (part instanceof Map) return new Map(copy([...part], name) as []);
    if (Array.isArray(part)) return part.map((item) => copy(item, ''));
    if ('render' in part) return TEXT;
    if ('evaluate' in part) return standIn(part as Expression, name);
    const members = Object.entries(part).map(([key, value]) => [
      key,
      copy(value, 'statuses' in part ? 'stop' : key),
    ]);
    return { ...Object.fromEntries(members), ...(name === 'attempts' && { max: 1 }) };
  };
  const copy = (part: unknown, name: string): unknown => {
    if (typeof part !== 'object' || part === null) return part;
    return copies.get(part) ?? copies.set(part, copyOf(part, name)).get(part);
  };
  const result = copy(planner, '') as Planner;
  const labels = conditions.map(({ label }) => label);
  const shared = [...new Set(labels.filter((label, at) => labels.indexOf(label) < at))].slice(0, MOST_SHARED);
  for (const unknown of conditions) if (shared.includes(unknown.label)) unknown.key = SHARED + unknown.label;
  return result;
}
