import { mapLeaves } from '../../../data/integers.ts';
import type { SqlTarget } from '../../../config-repo/compile/sql-target.ts';
import { EffectError, RESULT_LIMIT_BYTES, type ToolRequest } from '../../../effects/effects.ts';
import { member, printed } from '../../../expressions/scope.ts';
import { parseJson, type Json } from '../../../data/json.ts';
import { messageOf } from '../../../data/errors.ts';
import { notSent, tooLarge } from '../failures.ts';
import type { SqlSource } from './source.ts';

/** SQLSTATE classes for a lost connection, a conflict, a lack of resources and a shutdown or timeout. */
const PASSING = /^(08|40|53|57)/;

/** Gives the rows, up to `max_rows`. A write that returns none gives `{rowCount}`. */
export async function callSql(
  opening: Promise<SqlSource>,
  target: SqlTarget,
  request: ToolRequest,
  signal: AbortSignal,
): Promise<Json> {
  const { statement, values } = bind(target, request);
  let committing = false;
  try {
    return await (
      await opening
    ).transaction(async (run) => {
      await run(
        `select set_config('statement_timeout', $1, true), set_config('transaction_read_only', $2, true)`,
        [`${request.timeoutMs}`, `${target.readOnly}`],
      );
      if (target.readOnly) {
        const bounded = `select left(to_json(t)::text, ${RESULT_LIMIT_BYTES + 1}) as row from (${statement}\n) t limit ${target.maxRows}`;
        return (await run(bounded, values)).rows.map(
          (found) => parseJson((found as { row: string }).row) ?? overLimit(),
        );
      }
      const { rows, count } = await run(statement, values);
      // A write that the caller has given up on is rolled back.
      signal.throwIfAborted();
      committing = true;
      return rows.length > 0 ? (rows.slice(0, target.maxRows) as Json) : { rowCount: count };
    });
  } catch (error) {
    if (error instanceof EffectError) throw error;
    const { severity, code = '' } = error as { severity?: string; code?: string };
    const retryable = !severity || PASSING.test(code);
    const impact = committing && severity !== 'ERROR' ? 'unknown' : retryable ? 'none' : 'refused';
    throw new EffectError(
      { code: 'SQL_ERROR', message: severity ? messageOf(error) : `The database did not answer: ${code}.` },
      { retryable, impact },
    );
  }
}

function overLimit(): never {
  throw tooLarge();
}

function parameter(value: Json): unknown {
  if (Array.isArray(value)) return mapLeaves(value, (leaf) => (typeof leaf === 'bigint' ? `${leaf}` : leaf));
  return value === null || typeof value === 'boolean' ? value : printed(value);
}

function bind(
  { parts, maxRows }: SqlTarget,
  { args, writeKey }: ToolRequest,
): { statement: string; values: unknown[] } {
  const given = {
    ...args,
    limit: Math.min(Number(args.limit) || maxRows, maxRows),
    idempotency_key: writeKey ?? null,
  };
  const values: unknown[] = [];
  const texts = parts.map((part) => {
    if ('text' in part) return part.text;
    if ('value' in part) {
      return `$${values.push(parameter(member(given, part.value) ?? null))}`;
    }
    const name = printed(member(given, part.identifier));
    if (part.allowed.includes(name)) return name;
    throw notSent('INVALID_ARGUMENTS', `${part.identifier} must be one of ${part.allowed.join(', ')}.`);
  });
  return { statement: texts.join(''), values };
}
