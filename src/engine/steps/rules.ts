import { runRules } from '../rules/run-rules.ts';
import { type Step } from '../turn/step.ts';

/** Runs the last rule phase. If the run has come to a schema or a plan that is new in this turn, goes back for it. */
export const rules: Step = {
  name: 'RulesStep',
  async run(turn) {
    const halted = await runRules(turn, 'PRE_RESPONSE_RESOLUTION');
    if (halted) return halted;
    const { run, pass, schema } = turn;
    if (pass.failed || (pass.decision?.next.kind === 'end' && pass.signals.dialogue_act === 'NEGATE')) return;
    const planned = turn.config.planners.at(run.intent, run.state)[0]?.plan;
    const isNew = (schema && schema.id !== pass.extractedFor) || (planned && pass.plannedIn !== run.state);
    if (isNew || pass.signals.tool_request !== null) return 'runHasWork';
  },
};
