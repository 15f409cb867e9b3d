connections:
  api: { baseUrlEnv: ACCOUNTS_URL }
ce_config:
  - { config_type: turnkeep, config_key: input-params, config_value: branch }
flows:
  CLOSE:
    description: Close an account
    match: \bclose\b
    steps:
      - call: accounts
        http: api GET /accounts
      - collect: account
        ask: Which account?
        choices: { from: accounts, value: id, label: '{{name}} {{id}}' }
      - confirm: Close {{account.value}}?
      - call: closing
        http: api POST /accounts/{id}/close
        args:
          {
            id: account.value,
            account: account.value,
            branch: inputParams.branch,
            ledger: 18446744073709551615,
          }
      - say: Closed, with receipt {{closing.receipt}}.
  ORDER:
    description: Order a statement
    match: \bstatement\b
    steps:
      - collect: accountNumber
        type: integer
        maximum: 9223372036854775807
        ask: Which account number?
      - confirm: Order it for {{accountNumber}}?
      - call: order
        http: api POST /statements
        args: { account: accountNumber, notify: callback_url }
        await: { seconds: 3600, waiting: It is ordered., late: No answer came. }
      - call: receipt
        http: api GET /statements/{id}
        args: { id: order.id }
      - say: Statement {{order.id}} is ready.
