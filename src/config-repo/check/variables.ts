/** Each name that a template, a plan or a rule reads must have something that provides it. */
import { parseExpression, pathOf } from '../../expressions/parse.ts';
import type { PlanStep, Ruling } from '../../engine/index.ts';
import type { Template } from '../../expressions/templates/template.ts';
import { tokensOf } from '../../expressions/templates/tokens.ts';
import { everyStep } from '../compile/plans.ts';
import { nearest } from '../findings.ts';
import { Names } from './names.ts';
import type { Review } from './review.ts';
import type { RowRef } from './graph/state-graph.ts';
import type { Explored } from './graph/trial.ts';

type NameUser = Pick<Template, 'source' | 'paths'> | undefined;

export function checkVariables(review: Review, { judge, graph }: Explored): void {
  const { config } = review;
  const names = new Names(config, judge.rules);
  const check = (row: RowRef, intent: string, reader: NameUser, needs: (path: string[]) => boolean): void => {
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
    for (const [slot, { choices }] of plan?.choosing ?? []) {
      for (const field of choices.keep) {
        const meant = nearest(field, ['value', 'label']);
        if (meant)
          review.warn(
            'UNKNOWN_VARIABLE',
            row,
            `${slot}.${field} is read from the chosen item. Did you mean ${slot}.${meant}?`,
          );
      }
    }
    for (const reader of everyStep(plan?.steps ?? []).flatMap(readersOf)) {
      if (reader && 'render' in reader) checkText(row, intent, reader as Template);
      else check(row, intent, reader, () => !/\?[:?.]|null/.test(reader!.source));
    }
  }
  for (const { id, intent, needsApproval } of config.tools.rows) {
    if (typeof needsApproval !== 'object') continue;
    const paths = needsApproval.paths.filter(([root]) => root !== 'args');
    check({ table: 'ce_mcp_tool', id }, intent, { source: '', paths }, () => true);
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

function readersOf(step: PlanStep): NameUser[] {
  const answers = (...rulings: (Ruling | undefined)[]): NameUser[] => rulings.map((ruling) => ruling?.answer);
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
