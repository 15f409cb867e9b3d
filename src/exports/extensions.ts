/** `turnkeep/extensions`: what a pack's `extensions.ts` is written with. */
import type { PackCode } from '../connectors/tools/pack-code.ts';

export {
  EffectError,
  type Failure,
  type Impact,
  type ModelRequest,
  type Outcome,
  type RetryPolicy,
  type Safety,
} from '../effects/effects.ts';
export type {
  Authorizer,
  Caller,
  CustomStep,
  Payload,
  StepHook,
  Transformer,
  TurnAccess,
} from '../engine/index.ts';
export { readJson, writeJson, type Json, type JsonObject } from '../data/json.ts';
export type { Completion, ModelClient } from '../connectors/model/model-client.ts';
export type * from '../connectors/tools/pack-code.ts';

/** Gives the code back, with its handlers' parameters typed. */
export function definePack(code: PackCode): PackCode {
  return code;
}
