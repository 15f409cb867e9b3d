import { runRules } from '../rules/run-rules.ts';
import { goTo, type Step } from '../turn/step.ts';

/** Runs the last rule phase. If the run has come to a schema or a plan that is new in this turn, goes back for it. */
export const rules: Step = {
  name: 'RulesStep',
  async run(turn) {
    const halted = await runRules(turn, 'PRE_RESPONSE_RESOLUTION');
    if (halted) return halted;
    const { run, pass, schema } = turn;
    if (pass.failed || (pass.repair?.endsRun && pass.signals.dialogue_act === 'NEGATE')) return;
    if (schema && schema.id !== pass.extractedFor) return goTo('SchemaExtractionStep');
    if (pass.signals.tool_request !== null) return goTo('ToolOrchestrationStep');
    const planned = turn.config.planners.at(run.intent, run.state)[0]?.plan;
    if (planned && pass.plannedIn !== run.state) return goTo('McpToolStep');
  },
};
