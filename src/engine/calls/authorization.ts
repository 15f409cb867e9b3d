/** Whether the end user may have a call made. */
import { writeJson } from '../../data/json.ts';
import type { Tool } from '../contract/config.ts';
import type { TurnAccess } from '../contract/extensions.ts';
import { member } from '../../expressions/scope.ts';
import type { Call } from '../contract/state.ts';
import { messageOf } from '../../data/errors.ts';
import type { Turn } from '../turn/turn.ts';

export const NOT_AUTHORIZED = 'NOT_AUTHORIZED';

/** Why the call may not be made, if it may not. A hook allows it only by giving `true`. */
export async function objectionToCall(
  turn: Turn,
  call: Call,
  access: () => TurnAccess,
): Promise<string | undefined> {
  const { authorizers } = turn.host.extensions;
  const name = call.name.toLowerCase();
  const hook = authorizers.get(name) ?? authorizers.get(name.split(':')[0]!);
  if (!hook) return undefined;
  try {
    const allowed = await hook({ name: call.name, args: structuredClone(call.args) }, access());
    return allowed === true ? undefined : `The authorize hook of ${call.name} did not allow the call.`;
  } catch (error) {
    return `The authorize hook of ${call.name} failed: ${messageOf(error)}`;
  }
}

/** An argument with `x-claim` must be that claim, whoever proposed the call. */
export function claimObjection({ state }: Turn, { claimed }: Tool, { args }: Call): string | undefined {
  const wrong = claimed.find(([argument, claim]) => {
    const held = member(state.claims, claim);
    return held == null || writeJson(held) !== writeJson(args[argument]);
  });
  return wrong && `The argument ${wrong[0]} must be the caller's verified claim ${wrong[1]}.`;
}
