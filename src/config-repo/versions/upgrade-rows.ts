/** Writes out what the rows of a version in an earlier format meant, so that they mean the same today. */
import { isObject, type Json, type JsonObject } from '../../data/json.ts';
import type { CallStep, Config } from '../../engine/index.ts';
import { compileWith } from '../compile/compile-config.ts';
import { Compiler } from '../compile/compiler.ts';
import { rootsOf } from '../compile/transient.ts';
import { ConfigError } from '../findings.ts';
import { parseRows } from '../rows/parse-rows.ts';
import type { ConfigRows } from '../rows/tables.ts';

export const ROWS_FORMAT = 2;

/** In format 1, any ending short of a plan's last step was a failure, and `transient` could be left out. */
export function upgradeRows(stored: ConfigRows, format: number): ConfigRows {
  if (format >= ROWS_FORMAT) return stored;
  const rows = structuredClone(stored);
  const planners = compiledAsIfNoneWereTransient(stored);
  for (const { planner_id, plan } of rows.ce_mcp_planner) {
    const steps = stepsIn(plan);
    if (isObject(plan) && steps.some(({ compensate }) => compensate))
      for (const step of steps) if ('say' in step && endsEarly(step, plan)) step.outcome = 'failure';
    const compiled = planners.find(({ id }) => id === planner_id)?.plan;
    const written = steps.filter((step) => 'tool' in step);
    const resent = steps.flatMap(({ resend }) => (isObject(resend) ? String(resend.step) : []));
    const inferred = inferTransient(compiled?.calls ?? [], resent);
    for (const [at, transient] of inferred.entries())
      if (transient !== undefined) written[at]!.transient ??= transient;
  }
  return rows;
}

function endsEarly(say: JsonObject, plan: JsonObject): boolean {
  const code = (state: Json | undefined): string =>
    String(state ?? '')
      .trim()
      .toUpperCase();
  return code(say.state) !== '' && code(say.state) !== code(plan.state);
}

/** The steps of a plan as it is written, nested ones included, in the order of a compiled plan's calls. */
function stepsIn(holder: Json | undefined): JsonObject[] {
  if (!isObject(holder)) return [];
  const own = [holder.steps, holder.parallel, holder.then, holder.else, holder.declined]
    .flat()
    .filter(isObject);
  return own.flatMap((step) => [step, ...stepsIn(step)]);
}

/** Edits that were kept and never published may not be valid. They then have no planners. */
function compiledAsIfNoneWereTransient(stored: ConfigRows): Config['planners']['rows'] {
  const rows = structuredClone(stored);
  for (const step of rows.ce_mcp_planner.flatMap(({ plan }) => stepsIn(plan)))
    if ('tool' in step) step.transient = false;
  try {
    return compileWith(new Compiler(parseRows(rows), {}), 0).planners.rows;
  } catch (error) {
    if (error instanceof ConfigError) return [];
    throw error;
  }
}

/**
 * Format 1 took a call for a proof of identity if it had only a secret and earlier results, and a write followed it.
 * A proof was transient, and so were the writes whose results it took and those that could be sent again. Gives
 * undefined for a call that need not say.
 */
function inferTransient(calls: CallStep[], resent: string[]): (boolean | undefined)[] {
  const proofs = calls.filter(
    (call, at) =>
      call.secrets.length > 0 &&
      calls.slice(at + 1).some(({ seals }) => seals) &&
      rootsOf(call).every((root) => call.secrets.includes(root) || calls.some(({ name }) => name === root)),
  );
  const senders = [...resent, ...proofs.flatMap(rootsOf)];
  return calls.map((call) => {
    if (proofs.includes(call) || (call.seals && senders.includes(call.name))) return true;
    return call.seals && call.secrets.length > 0 ? false : undefined;
  });
}
