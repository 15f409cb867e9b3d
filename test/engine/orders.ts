import { configOf, converse } from '../support/in-memory.ts';

export const at = (state_code, intent_code = 'REFUND') => ({ intent_code, state_code });
export const always = { rule_type: 'REGEX', match_pattern: '.*' };
export const when = (filter) => ({ rule_type: 'JSON_PATH', match_pattern: `$[?(${filter})]` });
export const onText = (match_pattern) => ({ rule_type: 'CONTAINS', match_pattern });
export const rule = (state, condition, action, action_value, more = {}) => ({
  ...at(state),
  ...condition,
  action,
  action_value,
  ...more,
});
export const response = (state, exact_text, more = {}) => ({ ...at(state), exact_text, ...more });
export const mode = (state, interaction_mode, more = {}) => ({
  ...at(state),
  response_type: 'TEXT',
  interaction_mode,
  ...more,
});
export const action = (action_key, more = {}) => ({
  ...at('CONFIRM'),
  action_key,
  bean_name: 'shop',
  method_names: action_key,
  description: `a ${action_key}`,
  ...more,
});
export const tool = (tool_code, state, more = {}) => ({
  ...at(state),
  tool_code,
  tool_group: 'WORKFLOW',
  ...more,
});

export const EXECUTED = when("@.inputParams.pending_action_result == 'EXECUTED'");
export const AFFIRMED = when("@.inputParams.dialogue_act == 'AFFIRM'");
export const TO_CONFIRM = ['I want a refund', '48392'];
export const QUESTION = 'Refund order 48392?';

/** A model's reading of a message. */
export const reading = (parts = {}) => ({ acts: [], intents: [], values: {}, confidence: 0.95, ...parts });

/**
 * A refund flow with one pending action, beside a one-state FAQ. `rows` are added to its tables, ahead of its own;
 * `actions` and `finish` replace its pending actions and the condition on which it is done.
 */
export async function orders({
  rows = {},
  settings = {},
  actions = [action('refund')],
  finish = EXECUTED,
  shop = {},
  code = {},
  ...options
}: any = {}) {
  const tables = {
    ce_intent: [
      { intent_code: 'REFUND', display_name: 'a refund' },
      { intent_code: 'HOURS', display_name: 'opening hours' },
    ],
    ce_intent_classifier: [
      { intent_code: 'REFUND', state_code: 'COLLECT', rule_type: 'CONTAINS', pattern: 'refund' },
      { intent_code: 'HOURS', rule_type: 'CONTAINS', pattern: 'hours' },
    ],
    ce_output_schema: [
      {
        ...at('COLLECT'),
        json_schema: {
          type: 'object',
          required: ['orderNumber'],
          properties: { orderNumber: { type: 'integer', minimum: 1 } },
        },
      },
    ],
    ce_rule: [
      rule('COLLECT', when('@.schemaComplete == true'), 'SET_STATE', 'CONFIRM'),
      ...(finish ? [rule('CONFIRM', finish, 'SET_STATE', 'DONE')] : []),
    ],
    ce_response: [
      response('COLLECT', 'Which order?'),
      response('CONFIRM', 'Refund order {{orderNumber}}?'),
      response('DONE', 'Refunded.'),
      { ...at('IDLE', 'HOURS'), exact_text: 'We open at 9.' },
    ],
    ce_prompt_template: [mode('DONE', 'FINAL')],
    ce_pending_action: actions,
    ce_config: Object.entries(settings).map(([name, value]) => ({
      config_type: name.split('.')[0],
      config_key: name.slice(name.indexOf('.') + 1),
      config_value: typeof value === 'string' ? value : JSON.stringify(value),
    })),
  };
  for (const [table, added] of Object.entries<any>(rows))
    tables[table] = [...added, ...(tables[table] ?? [])];
  const tasks = { shop: { run: () => ({}), ...shop }, ...code.tasks };
  return converse(await configOf(tables), { ...options, code: { ...code, tasks } });
}

export async function atConfirm(options = {}) {
  const chat = await orders(options);
  await chat.sayAll(...TO_CONFIRM);
  return chat;
}

export const audits = (reply, wanted) =>
  reply.log.events.filter(({ stage }) => stage === wanted).map(({ payload }) => payload);
export const progress = (reply) => audits(reply, 'VERBOSE').map(({ text }) => text);
