import type { Extensions, StepHook } from '../contract/extensions.ts';
import { storableText } from '../../data/json.ts';
import { runHooks, withPackSteps } from './pack-steps.ts';
import { hasProgress } from './progress.ts';
import type { Progress, Step, StepOutcome } from './step.ts';
import { auditUserInput, cacheInspectAudit } from '../steps/audit-input.ts';
import { addContainerData } from '../steps/container-data.ts';
import { conversationEvent } from '../steps/conversation-event.ts';
import { correction } from '../steps/correction.ts';
import { dialogueAct } from '../steps/dialogue-act.ts';
import { disambiguation } from '../steps/disambiguation.ts';
import { endGuard } from '../steps/end-guard.ts';
import { guardrail } from '../steps/guardrail.ts';
import { handOff } from '../steps/hand-off.ts';
import { idleRun } from '../steps/idle-run.ts';
import { secretInput } from '../steps/secret-input.ts';
import { intentResolution } from '../steps/intent-resolution.ts';
import { interactionPolicy } from '../steps/interaction-policy.ts';
import { mcpTool } from '../steps/mcp-tool.ts';
import { memory, memoryRecall } from '../steps/memory.ts';
import { actionLifecycle, pendingAction } from '../steps/pending-action.ts';
import { policyEnforcement } from '../steps/policy-enforcement.ts';
import { resetConversation, resetResolvedIntent } from '../steps/reset-conversation.ts';
import { responseResolution } from '../steps/response-resolution.ts';
import { rules } from '../steps/rules.ts';
import { autoAdvance, schemaExtraction } from '../steps/schema-extraction.ts';
import { stateGraph } from '../steps/state-graph.ts';
import { toolOrchestration } from '../steps/tool-orchestration.ts';
import type { StepTiming } from '../contract/turn-contract.ts';
import { messageOf } from '../../data/errors.ts';
import { TurnError } from '../../data/turn-error.ts';
import type { Turn } from './turn.ts';

const STEPS: Step[] = [
  conversationEvent,
  secretInput,
  cacheInspectAudit,
  resetConversation,
  auditUserInput,
  policyEnforcement,
  handOff,
  idleRun,
  memoryRecall,
  dialogueAct,
  interactionPolicy,
  actionLifecycle,
  correction,
  disambiguation,
  guardrail,
  intentResolution,
  resetResolvedIntent,
  addContainerData,
  schemaExtraction,
  autoAdvance,
  pendingAction,
  toolOrchestration,
  mcpTool,
  rules,
  stateGraph,
  responseResolution,
  endGuard,
  memory,
];

/** The step at which a turn goes on. Every departure from the order above is here. */
const GOES_ON_AT: Record<Progress, Step> = {
  understood: correction,
  routed: disambiguation,
  runBegan: addContainerData,
  runHasWork: schemaExtraction,
  readyToAnswer: responseResolution,
  answered: endGuard,
};

/** How often one turn may go back to an earlier step. */
const REPEAT_LIMIT = 12;

const pipelines = new WeakMap<Extensions, Step[]>();

/** The built-in steps with the packs' own among them. */
export function pipelineOf(extensions: Extensions): Step[] {
  const steps = pipelines.get(extensions) ?? withPackSteps(STEPS, extensions);
  pipelines.set(extensions, steps);
  return steps;
}

/** The steps that can change a run, given a message whose meaning is known and nothing to remember or fetch. */
export const DECIDING_STEPS: Step[] = STEPS.filter(
  (step) =>
    ![
      secretInput,
      cacheInspectAudit,
      auditUserInput,
      policyEnforcement,
      handOff,
      idleRun,
      memoryRecall,
      guardrail,
      autoAdvance,
      stateGraph,
      memory,
    ].includes(step),
);

export async function runPipeline(
  turn: Turn,
  steps: Step[] = pipelineOf(turn.host.extensions),
): Promise<void> {
  let repeats = 0;
  let began = performance.now();
  for (let at = 0; at < steps.length;) {
    const step = steps[at]!;
    const timing: StepTiming = { step: step.name, status: 'RUNNING', durationMs: 0 };
    turn.host.log.steps.push(timing);
    turn.step = step.name;
    let outcome: StepOutcome;
    try {
      // Most steps wait for nothing, and to await each would cost more than they do.
      const running = isWatched(turn) ? runWatched(turn, step) : step.run(turn);
      outcome = running instanceof Promise ? await running : running;
      timing.status = 'OK';
    } catch (error) {
      Object.assign(timing, { status: 'ERROR', error: storableText(messageOf(error)) });
      turn.audit('STEP_ERROR', { step: step.name, errorMessage: timing.error! });
      await runHooks(turn, hooksOf(turn, step), 'onError', error);
      throw error;
    } finally {
      const ended = performance.now();
      timing.durationMs = Math.round((ended - began) * 1000) / 1000;
      began = ended;
    }
    if (typeof outcome === 'object') [turn.pass.decision, outcome] = [outcome, 'readyToAnswer'];
    const next = outcome ? steps.indexOf(GOES_ON_AT[outcome]) : at + 1;
    if (next <= at && ++repeats > REPEAT_LIMIT) {
      throw new TurnError(
        'PIPELINE_CONSTRAINT_VIOLATION',
        `The turn went back to ${steps[next]!.name} too often.`,
      );
    }
    at = next;
  }
}

/** Whether a hook, the audit trail or a progress text takes note of where steps begin and end. */
function isWatched({ host, active, config }: Turn): boolean {
  return (
    host.extensions.hooks.length > 0 ||
    active.settings['convengine.audit.level'] === 'ALL' ||
    hasProgress(config, 'STEP_ENTER') ||
    hasProgress(config, 'STEP_EXIT')
  );
}

async function runWatched(turn: Turn, step: Step): Promise<StepOutcome> {
  const hooks = hooksOf(turn, step);
  turn.audit('STEP_ENTER', { step: step.name });
  await runHooks(turn, hooks, 'before');
  const outcome = await step.run(turn);
  await runHooks(turn, hooks, 'after');
  turn.audit('STEP_EXIT', { step: step.name, outcome: outcome === 'answered' ? 'Stop' : 'Continue' });
  return outcome;
}

function hooksOf({ host }: Turn, { name }: Step): StepHook[] {
  return host.extensions.hooks.filter(({ steps }) => steps?.includes(name) ?? true);
}
