import type { Tool } from '../contract/config.ts';
import { UnusableValue } from '../../expressions/expression.ts';
import { printed } from '../../expressions/scope.ts';
import type { JsonObject } from '../../data/json.ts';
import type { ToolUse } from '../contract/plan.ts';
import { MASK } from '../../data/mask.ts';
import { callNamed } from '../run/records.ts';
import { isSecret, reveal } from '../masking/secrets.ts';
import type { Call } from '../contract/state.ts';
import type { Turn } from '../turn/turn.ts';
import { templateScope } from '../convengine/view.ts';
import { withSlots } from './bind-arguments.ts';

const SLOT_HOLDERS = new Set(['context', 'slots', 'schema_json']);

/** The call that a step makes with the run's present values, and the slots that those come from. */
export function planCall(turn: Turn, step: string, tool: Tool, use: ToolUse, locals: JsonObject = {}): Call {
  const named = { kind: 'tool' as const, name: tool.code, step, as: step };
  if (!use.args)
    return { ...named, args: withSlots(turn, tool, {}, true), uses: Object.keys(turn.run.slots) };
  const argsWith = (secrets: JsonObject): JsonObject => {
    const scope = templateScope(turn, { ...locals, ...secrets });
    const entries = use.args!.flatMap(([key, expression]) => {
      const value = expression.evaluate(scope);
      // Left out, a claim might widen the call to every customer.
      if (value === undefined || (value === null && expression.path?.[0] === 'claims'))
        throw new UnusableValue(`Nothing provides ${expression.source}.`, []);
      return value === null ? [] : [[key, value] as const];
    });
    return Object.fromEntries(entries);
  };
  const paths = use.args.flatMap(([, value]) => value.paths);
  const secrets = paths.map(([root]) => root!).filter((name) => isSecret(turn, name));
  const masks = Object.fromEntries(secrets.map((name) => [name, MASK]));
  const call = {
    ...named,
    args: argsWith(masks),
    uses: slotsBehind(turn, paths).filter((name) => !secrets.includes(name)),
  };
  if (secrets.length > 0)
    reveal(call, argsWith({ ...masks, ...turn.secrets }), Object.values(turn.secrets).map(printed));
  return call;
}

/** The slots from which these paths take their values, directly or through results. */
export function slotsBehind({ run }: Turn, paths: string[][]): string[] {
  const slots = paths
    .map(([root, key]) => (SLOT_HOLDERS.has(root!) ? key : root))
    .flatMap((root) =>
      root === undefined
        ? Object.keys(run.slots)
        : (callNamed(run, root)?.uses ?? [root, ...(run.chosenFrom?.[root] ?? [])]),
    );
  return [...new Set(slots)];
}
