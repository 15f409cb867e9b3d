/** A flow with a sensitive slot of each kind, and one that has none. Its audit trail records everything. */
export const PRIVATE_PACK = `
connections:
  api: { baseUrlEnv: CARDS_URL }
ce_config:
  - { config_type: convengine, config_key: audit.level, config_value: ALL }
  - { config_type: convengine, config_key: audit.cache-inspector, config_value: 'true' }
ce_policy:
  - { rule_type: REGEX, pattern: idiot, response_text: Please be polite. }
ce_verbose:
  - { intent_code: ANY, state_code: ANY, step_value: ANY, determinant: MCP_TOOL_CALL, message: 'Checking {{slots}}' }
  - { intent_code: ANY, state_code: ANY, step_value: ANY, determinant: USER_INPUT, message: 'Heard {{user_input}}' }
flows:
  ENROL:
    description: Enrol a card
    match: \\benrol\\b
    steps:
      - collect: cardNumber
        title: card number
        aliases: [card]
        pattern: ^[0-9]{16}$
        sensitive: true
        ask: What is your card number?
      - call: lookup
        http: api GET /cards/{cardNumber}
        reject: [{ status: 404, say: No such card., clear: [cardNumber] }]
      - collect: birthDate
        type: date
        direction: past
        sensitive: true
        ask: When were you born?
      - collect: income
        type: money
        sensitive: true
        ask: What is your income?
      - collect: maidenName
        title: maiden name
        type: text
        sensitive: true
        ask: What is your maiden name?
      - collect: copies
        type: integer
        maximum: 99
        ask: How many copies?
      - confirm: Enrol {{cardNumber}} for {{maidenName}}, born {{birthDate | date}}, on {{income | money}}?
      - call: enrolment
        http: api POST /enrolments
        args: { pan: cardNumber, born: birthDate, salary: income, holder: maidenName, copies: copies }
      - say: Enrolled {{cardNumber}}.
  PARCEL:
    description: Track a parcel
    match: \\bparcel\\b
    steps:
      - collect: parcelId
        ask: Which parcel?
      - say: Parcel {{parcelId}} is on its way.
`;

export const CARD = '4929173650284417';
export const ENROLMENT = ['enrol my card', CARD, '9th of March 1974', '83,250.5', "O'Zärtlich", '17', 'yes'];
/** Each value of ENROLMENT, in any way that it may be written. */
export const TRACES = /4929|28.?4417|1974|83.?250|rtlich/i;
