import type { JsonObject } from '../../data/json.ts';
import type { Call } from '../contract/state.ts';
import type { Turn } from '../turn/turn.ts';

/** A call to a pack's task, which is told where the conversation stands. */
export function taskCall(
  turn: Turn,
  name: string,
  place: Pick<Call, 'step' | 'origin'>,
  args: JsonObject = {},
): Call {
  const { intent, state, slots, params } = turn.run;
  const where = { conversationId: turn.input.conversationId, intent, state, text: turn.pass.text };
  const inputParams = { ...turn.state.params, ...params };
  return {
    kind: 'task',
    name,
    ...place,
    as: name.split(':')[0],
    args: structuredClone({ ...where, slots, inputParams, args }),
    uses: Object.keys(slots),
  };
}

/** Added only as the call is made: a `Call` may be stored with the run, and these may hold a secret. */
export function withCallerParams({ params }: Turn, args: JsonObject): JsonObject {
  return { ...args, inputParams: { ...params, ...(args.inputParams as JsonObject) } };
}
