import {
  ANY,
  PHASES,
  ScopeIndex,
  UNKNOWN,
  type Classifier,
  type Config,
  type Phase,
  type Rule,
  type Tool,
} from '../../engine/index.ts';
import { printed } from '../../expressions/scope.ts';
import { isObject, parseJson } from '../../data/json.ts';
import { names } from '../../expressions/templates/template.ts';
import { Compiler } from './compiler.ts';
import { textPattern } from './parts.ts';
import { compilePlanner } from './plans.ts';
import { compilePrompt, compileResponse, compileVerbose } from './replies.ts';
import { compileRule, keysSetBy, methodsIn } from './rules.ts';
import { compileSettings } from './settings.ts';
import { compileOutputSchema } from './slots.ts';
import { specimenOf, type Specimen } from './specimen.ts';
import { compileContainer, compileTool } from './tools.ts';
import { Mistake, throwIfErrors, type Origins } from '../findings.ts';
import type { ConfigRows } from '../rows/tables.ts';

const MEMORY_NAMES = ['memory', 'memory_recall', 'memory_session_summary'];

/** Throws a `ConfigError` that names every row that cannot run. */
export function compileConfig(rows: ConfigRows, version: number, origins: Origins = {}): Config {
  const compiler = new Compiler(rows, origins);
  const config = compileWith(compiler, version);
  throwIfErrors(compiler.findings);
  return config;
}

/** Leaves the bad rows out, and their findings with the compiler. */
export function compileWith(compiler: Compiler, version: number): Config {
  const { settings, wording, lexicon } = compileSettings(compiler);
  const schemas = compiler.each('ce_output_schema', (row) => compileOutputSchema(compiler, row, lexicon));
  const schemaIndex = new ScopeIndex(schemas);
  // Among prompts and planners of one scope, the newest wins.
  const prompts = compiler.each('ce_prompt_template', (row) => compilePrompt(compiler, row)).reverse();
  const responses = compiler.each('ce_response', (row) => compileResponse(compiler, row));
  const rules = compiler.each('ce_rule', (row) => compileRule(compiler, row));
  const verbose = compiler.each('ce_verbose', (row) => compileVerbose(compiler, row));
  const tools = compiler.each('ce_mcp_tool', (row) => compileTool(compiler, row, settings));
  const toolByCode = new Map(tools.map((tool) => [tool.code.toLowerCase(), tool]));
  const planners = compiler
    .each('ce_mcp_planner', (row) => compilePlanner(compiler, row, toolByCode, schemaIndex))
    .reverse();
  const containers = compiler.each('ce_container_config', (row) =>
    compileContainer(compiler, row, toolByCode),
  );
  for (const code of [...containers.map(({ source }) => source.name), ...rules.flatMap(requestedTool)]) {
    Object.assign(toolByCode.get(code) ?? {}, { plannable: false } satisfies Partial<Tool>);
  }
  const templated = [
    ...prompts.map(({ intent, system, user }) => ({ intent, templates: [system, user] })),
    ...planners.map(({ intent, system, user }) => ({ intent, templates: [system, user] })),
    ...responses.map(({ intent, exact }) => ({ intent, templates: [exact] })),
  ];
  const byPhase = PHASES.map((phase) => [
    phase,
    new ScopeIndex(rules.filter((rule) => rule.phase === phase)),
  ]);

  return {
    version,
    settings,
    wording,
    lexicon,
    intents: compileIntents(compiler),
    ...compileClassifiers(compiler),
    policies: compiler.each('ce_policy', (row) => ({
      id: row.policy_id,
      type: row.rule_type,
      pattern: row.pattern,
      matches: textPattern('pattern', row.rule_type, row.pattern).matches,
      responseText: row.response_text,
    })),
    schemas: schemaIndex,
    schemaById: new Map(schemas.map((schema) => [schema.id, schema])),
    prompts: new ScopeIndex(prompts),
    responses: new ScopeIndex(responses),
    rules: Object.fromEntries(byPhase) as Record<Phase, ScopeIndex<Rule>>,
    ruleParams: new Set(rules.flatMap(({ action }) => keysSetBy(action))).add('task_result'),
    pendingActions: new ScopeIndex(
      compiler.each('ce_pending_action', (row) => ({
        id: row.pending_action_id,
        ...compiler.scope(row),
        key: row.action_key,
        bean: row.bean_name,
        methods: methodsIn(row.method_names),
        priority: row.priority,
        description: row.description,
      })),
    ),
    tools: new ScopeIndex(tools),
    toolByCode,
    disabledTools: new Set(
      compiler.rows.ce_mcp_tool.filter((row) => !row.enabled).map((row) => row.tool_code.toLowerCase()),
    ),
    planners: new ScopeIndex(planners),
    verbose: new ScopeIndex(verbose),
    verboseDeterminants: new Set(verbose.map(({ determinant }) => determinant)),
    containers: new ScopeIndex(containers),
    recalling: new Set(
      templated
        .filter(({ templates }) => templates.some((one) => names(one, MEMORY_NAMES)))
        .map(({ intent }) => intent),
    ),
  };
}

function compileIntents(compiler: Compiler): Config['intents'] {
  const intents = compiler.each('ce_intent', (row) => {
    if (row.intent_code === ANY)
      throw new Mistake('BAD_VALUE', 'ANY is the wildcard, and cannot name an intent.');
    return {
      code: row.intent_code,
      displayName: row.display_name,
      starter: row.starter?.trim() || null,
      description: row.description,
      hint: row.llm_hint,
    };
  });
  return new Map(intents.filter(({ code }) => code !== UNKNOWN).map((intent) => [intent.code, intent]));
}

function compileClassifiers(compiler: Compiler): Pick<Config, 'classifiers' | 'classify' | 'topics'> {
  const { ce_rule, ce_response, ce_output_schema, ce_mcp_tool } = compiler.rows;
  const scoped = [...ce_rule, ...ce_response, ...ce_output_schema, ...ce_mcp_tool];
  const usingUnknown = new Set(
    scoped.filter((row) => row.state_code === UNKNOWN).map((row) => row.intent_code),
  );
  const topics = new Map(
    compiler.rows.ce_intent.map((row) => [
      row.intent_code,
      [row.intent_code, row.display_name, row.description, row.starter].join(' '),
    ]),
  );
  const compiled = compiler.each('ce_intent_classifier', (row): [Classifier, Specimen] => {
    const { intent, state } = compiler.scope(row);
    if (intent === ANY)
      throw new Mistake('BAD_VALUE', 'A classifier must name the intent that it finds, not ANY.');
    // A row that names no state enters IDLE, unless its intent has rows for UNKNOWN.
    const unnamed = state === ANY || (state === UNKNOWN && !usingUnknown.has(intent));
    const classifier = {
      id: row.classifier_id,
      intent,
      state: unnamed ? 'IDLE' : state,
      priority: row.priority,
    };
    const { source, matches } = textPattern('pattern', row.rule_type, row.pattern);
    topics.set(intent, `${topics.get(intent)} ${row.pattern.replace(/\\.|[^\p{L}]/gu, ' ')}`);
    return [classifier, specimenOf(source, matches)];
  });
  const classifiers = compiled.map(([classifier]) => classifier);
  // Only the patterns whose words are in the text are run, so hundreds cost little more than one.
  const classify = (text: string): Classifier[] => {
    const lowered = text.toLowerCase();
    return compiled
      .filter(
        ([, { needles, matches }]) =>
          needles.some((needle) => lowered.includes(needle)) && matches(text.trim()),
      )
      .map(([classifier]) => classifier);
  };
  return { classifiers, classify, topics };
}

export function requestedTool({ action }: Rule): string[] {
  const given = action.kind === 'SET_INPUT_PARAM' ? action.values.tool_request : undefined;
  const request = typeof given === 'string' ? (parseJson(given) ?? given) : given;
  return request
    ? [
        printed(isObject(request) ? request.tool_code : request)
          .trim()
          .toLowerCase(),
      ]
    : [];
}
