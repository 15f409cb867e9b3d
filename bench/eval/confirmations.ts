/** Puts replies to "please confirm" through the real engine, with no model, and counts what it does. */
import { z } from 'zod';
import { compileConfig } from '../../src/config-repo/compile/compile-config.ts';
import { parseRows } from '../../src/config-repo/rows/parse-rows.ts';
import { InMemoryConversation, type Config } from '../../src/engine/index.ts';
import type { JsonObject } from '../../src/data/json.ts';
import { joinCode } from '../../src/connectors/tools/load-code.ts';
import { figure, halfOf, type Case, type Figure } from './figures.ts';
import {
  changesMatch,
  choicesFromShown,
  DIALOGUE_NOW,
  schemaFromShown,
  type Shown,
} from './schema-from-shown.ts';

const values = z.record(z.string(), z.coerce.string());
export const confirmationShape = z.object({
  service: z.string().default(''),
  prompt: z.string(),
  shown: values,
  reply: z.string(),
  label: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(['affirm', 'affirm_and_ask', 'edit'])),
  changes: values.default({}),
});
type Example = z.output<typeof confirmationShape>;

interface Judged extends Case {
  label: Example['label'];
  /** The write was made. */
  proceeded: boolean;
  /** Values were changed, at once or after a check, and the confirmation was asked again. */
  decided: boolean;
  exact: boolean;
}

const { extensions } = joinCode([{ tasks: { book: { run: () => ({}) } } }]);

/** One flow that is handed its values, shows the example's own prompt, and writes on a yes. */
function configFor(json_schema: JsonObject): Config {
  const scope = { intent_code: 'BOOK', state_code: 'IDLE' };
  const rows = parseRows({
    ce_intent: [{ intent_code: 'BOOK' }],
    ce_intent_classifier: [{ classifier_id: 1, ...scope, rule_type: 'EXACT', pattern: 'BOOK' }],
    ce_output_schema: [{ schema_id: 1, ...scope, json_schema }],
    ce_response: [{ response_id: 1, ...scope, exact_text: '{{inputParams.shownPrompt}}' }],
    ce_pending_action: [
      { pending_action_id: 1, ...scope, action_key: 'book', bean_name: 'book', method_names: 'run' },
    ],
    ce_config: [
      { config_id: 1, config_type: 'turnkeep', config_key: 'input-params', config_value: 'shownPrompt' },
    ],
  });
  return compileConfig(rows, 1);
}

async function judge(examples: Example[]): Promise<Judged[]> {
  const services = [...new Set(examples.map(({ service }) => service))];
  const shownBy = (service: string): Shown[] =>
    examples.filter((one) => one.service === service).map(({ shown }) => shown);
  const choices = new Map(services.map((service) => [service, choicesFromShown(shownBy(service))]));
  const configs = new Map<string, Config>();
  const judged: Judged[] = [];
  for (const example of examples) {
    const inferred = schemaFromShown(example.shown, choices.get(example.service));
    const key = JSON.stringify(inferred.schema);
    const config = configs.get(key) ?? configs.set(key, configFor(inferred.schema)).get(key)!;
    let proceeded = false;
    const conversation = new InMemoryConversation({
      config,
      extensions,
      now: () => DIALOGUE_NOW,
      perform: () => (proceeded = true),
    });
    await conversation.send('BOOK', { inputParams: { ...inferred.values, shownPrompt: example.prompt } });
    // A few dialogues show a stay that ends before it starts, which the engine would never ask about.
    if (conversation.state?.run.waiting.kind !== 'confirmation') continue;
    let { context, expects } = await conversation.send(example.reply);
    if (expects?.kind === 'check') ({ context, expects } = await conversation.send('yes'));
    const { slots: after } = conversation.state.run;
    judged.push({
      half: halfOf(example.service),
      text: example.reply,
      outcome: proceeded ? 'proceeded' : `${JSON.stringify(after)} for ${JSON.stringify(example.changes)}`,
      label: example.label,
      proceeded,
      decided: context.correction_applied === true && expects?.kind === 'confirmation',
      exact: changesMatch(inferred, example.changes, after),
    });
  }
  return judged;
}

export async function confirmationFigures(examples: Example[]): Promise<Figure[]> {
  const judged = await judge(examples);
  const labelled = (wanted: Example['label']): Judged[] => judged.filter(({ label }) => label === wanted);
  return [
    figure('Plain yeses that proceed', labelled('affirm'), (one) => one.proceeded, { atLeast: 0.9 }),
    figure('Yeses with a question that proceed', labelled('affirm_and_ask'), (one) => one.proceeded, {
      atLeast: 0.8,
    }),
    figure('Edits that proceed', labelled('edit'), (one) => one.proceeded, { atMost: 0 }),
    figure(
      'Edits made exactly, at once or after one check',
      labelled('edit'),
      (one) => one.decided && one.exact,
    ),
  ];
}
