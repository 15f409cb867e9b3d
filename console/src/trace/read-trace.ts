/** Picks a turn's rules, tool calls and model calls out of its audit rows. */
import type { Trace } from '../shapes.ts';

type Payload = Record<string, unknown>;

export interface RuleRun {
  matched: boolean;
  ids: number[];
  phase: string;
  state: string;
  action?: string;
  condition?: string;
}

export interface Exchange {
  name: string;
  /** `open` if the audit rows do not say how it ended. */
  outcome: 'open' | 'ok' | 'failed' | 'unknown' | 'held';
  /** By caption, in order. */
  parts: Record<string, unknown>;
}

export interface Reading {
  rules: RuleRun[];
  tools: Exchange[];
  models: Exchange[];
  failures: string[];
}

const text = (value: unknown): string => (typeof value === 'string' ? value : '');

export function readTrace({ stages }: Trace): Reading {
  const reading: Reading = { rules: [], tools: [], models: [], failures: [] };
  for (const { stage, payload } of stages) {
    const row = (payload ?? {}) as Payload;
    readRule(reading.rules, stage, row);
    readTool(reading.tools, stage, row);
    readModel(reading.models, stage, row);
    if (/^ENGINE_\w+_FAILURE$/.test(stage))
      reading.failures.push(`${text(row.errorCode)}: ${text(row.message)}`);
  }
  return reading;
}

function readRule(rules: RuleRun[], stage: string, row: Payload): void {
  const where = { phase: text(row.rulePhase), state: text(row.state) };
  if (stage === 'RULE_NO_MATCH') {
    // Only the first few come with their conditions.
    const [ids, patterns = []] = [row.ruleIds as number[], row.patterns as string[] | undefined];
    for (const [at, condition] of patterns.entries())
      rules.push({ matched: false, ids: [ids[at]!], condition, ...where });
    if (ids.length > patterns.length)
      rules.push({ matched: false, ids: ids.slice(patterns.length), ...where });
  }
  if (stage === 'RULE_MATCH')
    rules.push({ matched: true, ids: [row.ruleId as number], action: text(row.action), ...where });
  const rule =
    stage === 'RULE_APPLIED' && rules.findLast(({ matched, ids }) => matched && ids[0] === row.ruleId);
  if (rule)
    Object.assign(rule, {
      action: `${text(row.action)} ${text(row.actionValue)}`,
      condition: text(row.pattern),
    });
}

function end(call: Exchange | undefined, outcome: Exchange['outcome'], parts: Payload): void {
  if (call?.outcome === 'open') Object.assign(call, { outcome, parts: { ...call.parts, ...parts } });
}

function readTool(tools: Exchange[], stage: string, row: Payload): void {
  const last = tools.at(-1);
  switch (stage) {
    case 'MCP_TOOL_CALL':
    case 'TOOL_ORCHESTRATION_REQUEST':
      tools.push({
        name: text(row.tool_code ?? row.toolCode),
        outcome: 'open',
        parts: { Arguments: row.args },
      });
      return;
    case 'MCP_TOOL_RESULT':
      return end(last, 'ok', { Result: row.rows });
    case 'TOOL_ORCHESTRATION_RESULT':
      return end(last, 'ok', { Result: row.toolResult });
    case 'MCP_TOOL_ERROR':
    case 'TOOL_ORCHESTRATION_ERROR':
      return end(last, row.outcome === 'unknown' ? 'unknown' : 'failed', { Error: row.error });
    case 'APPROVAL_REQUESTED':
      return end(last, 'held', {});
    case 'SET_TASK':
      tools.push({
        name: `${text(row.beanName)}.${text(row.beanMethodNames)}`,
        outcome: 'ok',
        parts: { Rule: row.ruleId },
      });
      return;
    case 'SET_TASK_FAILED':
      tools.push({
        name: `${text(row.beanName)}.${text(row.method)}`,
        outcome: 'failed',
        parts: { Error: row.errorMessage },
      });
  }
}

function readModel(models: Exchange[], stage: string, row: Payload): void {
  const [, name, side] = /^(\w+)_LLM_(INPUT|OUTPUT|ERROR)$/.exec(stage) ?? [];
  if (side === 'INPUT') {
    const parts = {
      'System prompt': row.system_prompt,
      'User prompt': row.user_prompt,
      'Answer’s schema': row.schema,
    };
    models.push({ name: name!, outcome: 'open', parts });
  }
  if (side === 'OUTPUT') end(models.at(-1), 'ok', { Answer: row.json ?? row.output });
  if (side === 'ERROR')
    end(models.at(-1), 'failed', { Error: `${text(row.errorCode)}: ${text(row.message)}` });
}
