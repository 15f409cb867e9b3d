/** Turns a flow into ordinary rows: an intent, a schema, tools, responses, and one plan that leads them. */
import type { Draft } from '../packs/pack.ts';
import { parseShape } from '../shape.ts';
import { textsIn } from '../texts-in.ts';
import { FlowBuilder, type Path } from './flow-builder.ts';
import { flowShape } from './flow-shape.ts';
import { BUSY, COMPLETED, ENDED, planSteps } from './flow-steps.ts';

export type { Path } from './flow-builder.ts';

export function addFlow(draft: Draft, code: string, given: unknown, placeAt: (path: Path) => string): void {
  const {
    description,
    title,
    starter,
    match,
    priority,
    steps: written,
  } = parseShape(flowShape, given, `Flow ${code}`);
  const flow = new FlowBuilder(draft, code.toUpperCase(), placeAt);
  const steps = planSteps(flow, written, ['steps']);
  const last = steps.at(-1);
  // A last "say" is the flow's answer, and the others are said in passing.
  const answer =
    steps.length > 1 && last?.say !== undefined && !last.if && !last.state ? steps.pop()!.say : undefined;
  flow.keepFieldsInUse();

  const intent_code = flow.intent;
  const display_name =
    title ?? (description.replace(/^\p{Lu}(?=\p{Ll})/u, (first) => first.toLowerCase()) || null);
  flow.add([], 'ce_intent', { intent_code, description, display_name, starter });
  for (const [index, pattern] of match.entries()) {
    flow.add(['match', index], 'ce_intent_classifier', {
      intent_code,
      state_code: 'IDLE',
      rule_type: 'REGEX',
      pattern,
      priority,
    });
  }
  if (Object.keys(flow.properties).length > 0) {
    flow.add(
      [],
      'ce_output_schema',
      {
        intent_code,
        state_code: 'ANY',
        json_schema: { type: 'object', properties: flow.properties },
      },
      flow.slotPlaces,
    );
  }
  const textPlaces = new Map(textsIn(written, ['steps']).map(([path, text]) => [text.trim(), placeAt(path)]));
  flow.add(
    [],
    'ce_mcp_planner',
    {
      intent_code,
      state_code: 'ANY',
      plan: { steps, answer, state: COMPLETED, busyState: BUSY },
    },
    textPlaces,
  );
  flow.mode([], BUSY, 'PROCESSING', ['retry', 'edit', 'reset']);
  for (const state of [COMPLETED, ENDED]) flow.mode([], state, 'FINAL');
  flow.add([], 'ce_response', { intent_code, state_code: 'ANY', exact_text: '{{mcp_final_answer}}' });
}
