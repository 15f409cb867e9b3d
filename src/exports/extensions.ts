/** `turnkeep/extensions`: what a pack's `extensions.ts` is written with. */
import type { PackCode } from '../tools/pack-code.ts';

export { EffectError } from '../engine/effects.ts';
export type { Failure, Impact, ModelRequest, Outcome, RetryPolicy, Safety } from '../engine/effects.ts';
export type {
  Authorizer,
  CustomStep,
  Payload,
  StepHook,
  Transformer,
  TurnAccess,
} from '../engine/extensions.ts';
export type { Json, JsonObject } from '../data/json.ts';
export type { Caller } from '../engine/turn-contract.ts';
export type { Completion, ModelClient } from '../model/model-client.ts';
export type * from '../tools/pack-code.ts';

/** Gives the code back, with its handlers' parameters typed. */
export function definePack(code: PackCode): PackCode {
  return code;
}
