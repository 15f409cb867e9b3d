import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { loadChecked } from '../../src/cli/checked-packs.ts';
import { findingsIn } from '../../src/cli/commands/check.ts';
import { schemaSlips } from '../../src/config-repo/check/slips/schemas.ts';
import { compileConfig } from '../../src/config-repo/compile/compile-config.ts';
import { loadPacks } from '../../src/config-repo/packs/load-packs.ts';
import { compileSchema } from '../../src/data/json-schema.ts';
import { writePack } from '../support/in-memory.ts';

const SLIPS = /UNDECLARED_SLOT|MISWRITTEN_PATTERN|SINGLE_BRACES|CUT_TEXT|EMPTY_RANGE|BAD_YAML/;

/** The match is on line 3, and the given steps start on line 7. */
const flow = (steps, match = 'pay') =>
  `flows:\n  pay:\n    match: ${match}\n    steps:\n      - collect: id\n        ask: Which one?\n${steps.replace(/^/gm, '      ')}\n`;
/** The given row is on line 3. */
const row = (table, columns) => `ce_intent: [{intent_code: PAY}]\n${table}:\n  - {${columns}}\n`;
const SCOPE = 'intent_code: PAY, state_code: ANY';
const schema = (json) => row('ce_output_schema', `${SCOPE}, json_schema: ${json}`);

async function slipsIn(yaml) {
  const findings = await findingsIn([writePack({ 'pack.yaml': yaml })]);
  expect(
    findings.filter(({ code }) => /^(BAD_(?!YAML)|UNKNOWN_(KEY|COL|SET)|MISSING_VALUE)/.test(code)),
  ).toEqual([]);
  return findings
    .filter(({ code }) => SLIPS.test(code))
    .map(({ place, severity, message }) => `${place.replace(/.*pack\.yaml:/, '')} ${severity} ${message}`);
}
const names = async (yaml, expected) =>
  expect(await slipsIn(yaml)).toEqual([expect.stringMatching(expected)]);
const passes = async (yaml) => expect(await slipsIn(yaml)).toEqual([]);

describe('a required name', () => {
  it.each([
    ['{required: [amout], properties: {amount: {}}}', /^3 warning .*requires amout.*Did you mean amount\?/],
    [
      '{properties: {to: {required: [zp], properties: {zip: {}}, additionalProperties: false}}}',
      /^3 error to requires zp/,
    ],
    [
      '{properties: {a: {}, iban: {}}, if: {required: [a]}, then: {required: [ibn]}}',
      /^3 error .*never asked.*iban\?/,
    ],
    ['{properties: {a: {}}, dependentRequired: {a: [b]}}', /^3 error A condition requires b/],
  ])('is missed in %s', (json, expected) => names(schema(json), expected));

  it.each([
    '{required: [amount, payee]}',
    '{required: [a], properties: {}}',
    '{properties: {a: {}, b: {}}, if: {properties: {a: {const: 1}}}, then: {required: [b]}}',
    '{properties: {required: {}, minimum: {}, pattern: {}}}',
  ])('is sound in %s', (json) => passes(schema(json)));
});

describe('a pattern', () => {
  it.each([
    [flow('- say: Done.', '"\\bpay\\b"'), /^3 error .*backspace.*single quotes/],
    [flow('- say: Done.', '"pay \\d+"'), /^3 error .*Invalid escape.*single quotes/],
    [flow('- say: Done.', '/pay/i'), /^3 error .*slashes.*Write 'pay'/],
    [flow('- say: Done.', '/pay/'), /^3 warning .*slashes/],
    [flow('- say: Done.', '“pay|send”'), /^3 error .*curly quotes.*Write 'pay\|send'/],
    [flow('- say: Done.', '[bill, ‘pay’]'), /^3 error .*curly quotes/],
    [flow('- {collect: pin, ask: Pin, pattern: /^\\d+$/}'), /^7 error In pin, the pattern .*slashes/],
    [flow(`- say: Hi.\n  if: "id =~ /\\bx/"`), /^8 error An expression has a backspace/],
    [schema('{properties: {a: {x-patterns: ["\\bno (.+)"]}}}'), /^3 error In a.*backspace/],
    [row('ce_policy', 'rule_type: REGEX, pattern: /hack/gi, response_text: No.'), /^3 error .*slashes/],
    [
      row('ce_rule', `${SCOPE}, rule_type: REGEX, match_pattern: "\\bgo", action: GET_CONTEXT`),
      /^3 error .*backspace/,
    ],
    ['turnkeep:\n  handoff:\n    patterns: ["\\bagent"]', /^3 error .*backspace/],
    [
      row('ce_config', 'config_type: DialogueActStep, config_key: REGEX_AFFIRM, config_value: /yes/i'),
      /^3 error .*slashes/,
    ],
  ])('is miswritten in %j', names);

  it.each(["'\\bpay\\b'", '"\\\\bpay"', '"pay"', '/start|/s', '/pay', 'and/or', '“(.+)”', 'don’t'])(
    'is sound as %s',
    (match) => passes(flow('- say: Done.', match)),
  );
});

describe('single braces', () => {
  it.each([
    [flow('- say: Paid {id}.'), /^7 error \{id\} .*Write \{\{id\}\}/],
    [flow('- say: Paid {nobody}.'), /^7 warning/],
    [flow('- confirm: Pay { id | upper }?'), /^7 error .*\{\{id \| upper\}\}/],
    [flow('- say:\n    default: Paid.\n    fr: Payé {id}.\n- say: Bye.'), /^9 error/],
    [flow('- confirm: Pay?\n  declined: Kept {id}.'), /^8 error/],
    [row('ce_response', `${SCOPE}, exact_text: 'You said {user_input}'`), /^3 error/],
    ['turnkeep:\n  wording:\n    canTake: Give me {expected}.', /^3 warning/],
  ])('are named in %j', names);

  it.each([
    flow('- say: \'Paid {{id}}, #{id}, [${id}], ${id}, {} and {{ "{id}" }}.\''),
    flow('- say: Call /cards/{card}.'),
    flow('- {call: paid, http: "api GET /bills/{id}"}\n- say: Done.'),
    row('ce_response', `${SCOPE}, output_format: JSON, exact_text: '{"path": "{user_input}"}'`),
  ])('are not seen in %j', passes);
});

describe('a " #" in an unquoted text', () => {
  it.each([
    [flow('- say: Your order #{{id}} is placed'), /^7 error .*only "Your order".*single quotes/],
    [
      flow('- say: Your order #{{id}} is placed').replaceAll('\n', '\r\n'),
      /^7 error .*is placed" for a comment/,
    ],
    [flow('- collect: code\n  ask: Order # please'), /^8 warning/],
    [flow('- collect: code\n  ask: What is the parcel #?'), /^8 warning/],
    [flow('- collect: code\n  ask: Which parcel # do you mean?'), /^8 warning/],
    [flow('- say:\n    default: You are #1 in line'), /^8 warning/],
    [flow('- say: Done.', 'bill #\\d+'), /^3 warning/],
    [flow('- {say: Seat #4}'), /error .*quote any text in it that has " #"/],
    [
      `ce_response:\n  - intent_code: ANY\n    state_code: ANY\n    exact_text: Parcel # {{user_input}}`,
      /^4 warning/,
    ],
  ])('has cut %j', names);

  it.each([
    '- say: Done. # shown last',
    '- say: Done # the last step',
    '- say: Done #todo reword',
    '- say: Which order? # is this clear?',
    '- say: Your order  # two spaces',
    "- say: 'Order #{{id}}' #1",
    '- say: |\n    Order #{{id}}',
    '- say: Order#1',
    '- collect: code\n  ask: Which?\n  title: Number of the order # shown in checks',
    '- say: Done\n  #1 is a line of its own',
    '- collect: order #2\n  ask: Which?',
    '- say: # by locale\n    default: Done.',
  ])('is a comment or kept in %j', (step) => passes(flow(step)));

  it('is named beside the error for a text that it emptied', async () => {
    const findings = await findingsIn([writePack({ 'pack.yaml': flow('- say: #1 is yours') })]);
    expect(findings.map(({ code }) => code)).toEqual(['BAD_VALUE', 'CUT_TEXT']);
  });

  it('keeps a pack from being published', async () => {
    const pack = writePack({ 'pack.yaml': flow('- say: Order #{{id}}') });
    await expect(loadChecked([pack])).rejects.toThrow(/pack\.yaml:7 .*for a comment/);
  });
});

describe('bounds', () => {
  it.each([
    [
      flow('- {collect: seats, ask: Seats, minimum: 9, maximum: 1}'),
      /^7 error seats has minimum 9 and maximum 1.*Swap/,
    ],
    [flow('- {collect: {a: {}, b: {minLength: 5, maxLength: 4}}, ask: Both}'), /^7 error b has minLength 5/],
    [schema('{properties: {a: {exclusiveMinimum: 5, maximum: 5}}}'), /^3 error .*further apart/],
    [schema('{properties: {a: {items: {minItems: 2, maxItems: 1}}}}'), /^3 error a\.items has/],
  ])('leave no value in %j', names);

  it('are reported just when the validator accepts no number', () => {
    const bound = (...keys) =>
      fc.tuple(
        fc.constantFrom(...keys),
        fc.integer({ min: -4, max: 4 }).map((n) => n / 2),
      );
    const numbers = Array.from({ length: 17 }, (_, at) => at / 4 - 2);
    const bounds = fc.tuple(bound('minimum', 'exclusiveMinimum'), bound('maximum', 'exclusiveMaximum'));
    fc.assert(
      fc.property(fc.constantFrom('integer', 'number'), bounds, (type, pairs) => {
        const given = { type, ...Object.fromEntries(pairs) };
        expect(schemaSlips('it', given).length > 0).toBe(numbers.every(compileSchema(given)));
      }),
      { seed: 1 },
    );
  });
});

it('still loads and compiles rows that have slips', async () => {
  const yaml = flow(
    '- {collect: n, ask: "N {id}", minimum: 2, maximum: 1}\n- say: Order #{{id}}',
    '"\\bpay"',
  );
  expect(await slipsIn(yaml)).toHaveLength(4);
  const { rows } = await loadPacks([writePack({ 'pack.yaml': yaml })]);
  expect([...compileConfig(rows, 1).intents.keys()]).toEqual(['PAY']);
});
