/** The engine's only door. Code outside this folder imports nothing else from it. */
export { defaultBounds } from './calls/calls.ts';
export { callbackSignature } from './contract/callback-address.ts';
export {
  interactionAt,
  PHASES,
  type Action,
  type CallPolicy,
  type Classifier,
  type Config,
  type Container,
  type Interaction,
  type Permission,
  type Phase,
  type Planner,
  type Prompt,
  type Response,
  type Rule,
  type Schema,
  type Tool,
  type Validator,
  type Verbose,
} from './contract/config.ts';
export { NO_EXTENSIONS } from './contract/extensions.ts';
export type {
  Authorizer,
  CustomStep,
  Extensions,
  Payload,
  StepHook,
  Transformer,
  TurnAccess,
} from './contract/extensions.ts';
export type {
  CallStep,
  ChoiceStep,
  CollectStep,
  ParallelStep,
  Plan,
  PlanStep,
  Ruling,
  ToolUse,
} from './contract/plan.ts';
export { ANY, covers, ScopeIndex, UNKNOWN, type Scoped } from './contract/scope-index.ts';
export { flag, itemsOf } from './contract/settings/kinds.ts';
export { DEFAULT_SETTINGS, SETTINGS, type SettingName, type Settings } from './contract/settings/settings.ts';
export { confirmationAddress, type Call, type ConversationState, type FlowRun } from './contract/state.ts';
export type {
  Archive,
  AuditEvent,
  Caller,
  ConversationEvent,
  Digest,
  Message,
  PastTurn,
  Reply,
  StepTiming,
  Suppositions,
  TurnInput,
  TurnLog,
  TurnResult,
} from './contract/turn-contract.ts';
export { DEFAULT_WORDING, type Phrase } from './contract/wording.ts';
export { DIALOGUE_ACTS, ENGINE_KEYS, SETTABLE_SIGNALS } from './convengine/signals.ts';
export { isTemplateName, TEMPLATE_ALIASES } from './convengine/view.ts';
export { concealedIn, lostTurn, runDurably, type DurableRun, type Journal } from './drivers/durable.ts';
export { InMemoryConversation } from './drivers/in-memory.ts';
export { supposeTurn } from './drivers/supposed.ts';
export type { Concealer } from './masking/conceal.ts';
export { Masker } from './masking/masker.ts';
export { isPrivate } from './masking/sensitive-slots.ts';
export { attentionOf, type Attention } from './people/attention.ts';
export { makesCall, movesRun } from './rules/held-back.ts';
export { asksForConfirmation, offeredActions } from './run/confirmation.ts';
export { upgradeState } from './run/upgrade-state.ts';
export { isAudited } from './turn/audit-filter.ts';
export { failedTurn } from './turn/failed-turn.ts';
export { understood, type Understanding } from './turn/pass.ts';
export { pipelineOf } from './turn/pipeline.ts';
export { runTurn } from './turn/run-turn.ts';
export type { Turn } from './turn/turn.ts';
