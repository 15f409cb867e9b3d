import { describeFault, type CallResult } from '../calls/call-result.ts';
import type { TurnAccess } from '../contract/extensions.ts';
import { changeState } from '../run/flow-runs.ts';
import { storable, storableText, type JsonObject } from '../../data/json.ts';
import { showProgress } from './progress.ts';
import { setParam } from '../rules/set-param.ts';
import type { Call } from '../contract/state.ts';
import { taskCall } from '../calls/task-call.ts';
import type { Turn } from './turn.ts';
import { contextOf, inputParamsOf } from '../convengine/view.ts';

/** The turn as a pack's code sees it. It cannot change the slots or the confirmation. `callOnce` runs its tasks. */
export function turnAccess(
  turn: Turn,
  callOnce: (turn: Turn, call: Call) => Promise<CallResult>,
): TurnAccess {
  return {
    conversationId: turn.input.conversationId,
    get text() {
      return turn.pass.text;
    },
    get intent() {
      return turn.run.intent;
    },
    get state() {
      return turn.run.state;
    },
    get slots() {
      return structuredClone(turn.run.slots);
    },
    get inputParams() {
      return structuredClone(inputParamsOf(turn));
    },
    get context() {
      return structuredClone(contextOf(turn));
    },
    get claims() {
      return structuredClone(turn.state.claims ?? {});
    },
    setState: (state) => changeState(turn, storableText(state).trim().toUpperCase()),
    setInputParam: (key, value) => setParam(turn, key, storable(value)),
    audit: (stage, payload = {}) => void turn.audit(stage, storable(payload) as JsonObject),
    progress: (text) => showProgress(turn, storableText(text), { source: turn.step, determinant: 'CUSTOM' }),
    async task(name, args) {
      const result = await callOnce(turn, taskCall(turn, name, { step: `code:${name}` }, args));
      if (result.kind !== 'unconfirmed' && result.kind !== 'denied') return result;
      return { kind: 'failed', error: { code: result.kind.toUpperCase(), message: describeFault(result) } };
    },
  };
}
