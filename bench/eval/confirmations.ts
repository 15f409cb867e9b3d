/** Puts replies to "please confirm" through the real engine, with no model, and counts what it does. */
import { compileConfig } from '../../src/config-repo/compile-config.ts';
import { parseRows } from '../../src/config-repo/parse-rows.ts';
import type { Config } from '../../src/engine/config.ts';
import { InMemoryConversation } from '../../src/engine/drivers/in-memory.ts';
import type { JsonObject } from '../../src/data/json.ts';
import { joinCode } from '../../src/tools/load-code.ts';
import {
  changesMatch,
  changesOnlyTyped,
  choicesFromShown,
  DIALOGUE_NOW,
  schemaFromShown,
  type Shown,
} from './schema-from-shown.ts';

export interface Example {
  service: string;
  prompt: string;
  shown: Shown;
  reply: string;
  label: 'affirm' | 'affirm_and_ask' | 'edit';
  changes: Shown;
}

export interface Judged extends Example {
  /** The write was made. */
  proceeded: boolean;
  /** Values were changed, and the confirmation was asked again. */
  decided: boolean;
  exact: boolean;
  /** All its changes are to numbers, dates, times or enums. */
  typed: boolean;
  after: JsonObject;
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

export async function judge(examples: Example[]): Promise<Judged[]> {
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
    if (conversation.state?.run.awaiting !== 'confirmation') {
      throw new Error(`These values did not lead to a confirmation: ${JSON.stringify(example.shown)}`);
    }
    const { context } = await conversation.send(example.reply);
    const { slots: after, awaiting } = conversation.state.run;
    judged.push({
      ...example,
      proceeded,
      after,
      decided: context.correction_applied === true && awaiting === 'confirmation',
      exact: changesMatch(inferred, example.changes, after),
      typed: changesOnlyTyped(inferred, example.changes),
    });
  }
  return judged;
}

export interface Figure {
  measure: string;
  count: number;
  of: number;
}

export function figuresOf(judged: Judged[]): Figure[] {
  const labelled = (wanted: Example['label']): Judged[] => judged.filter(({ label }) => label === wanted);
  const figure = (measure: string, among: Judged[], key: 'proceeded' | 'decided' | 'exact'): Figure => ({
    measure,
    count: among.filter((one) => one[key]).length,
    of: among.length,
  });
  const edits = labelled('edit');
  return [
    figure('affirm replies that proceed', labelled('affirm'), 'proceeded'),
    figure('affirm_and_ask replies that proceed', labelled('affirm_and_ask'), 'proceeded'),
    figure('edit replies that proceed', edits, 'proceeded'),
    figure('edit replies decided', edits, 'decided'),
    figure(
      'edits of numbers, dates, times or enums decided',
      edits.filter(({ typed }) => typed),
      'decided',
    ),
    figure(
      'decided edits with exactly the right changes',
      edits.filter(({ decided }) => decided),
      'exact',
    ),
  ];
}
