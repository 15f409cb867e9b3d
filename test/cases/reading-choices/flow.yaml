connections: { api: { baseUrlEnv: API_URL } }
flows:
  SWAP:
    match: swap
    steps:
      - { call: items, http: api GET /items }
      - { collect: first, ask: 'Which?', choices: { from: items, value: id, label: '{{name}}' } }
      - { call: stock, http: 'api GET /stock/{p}', args: { p: first.product } }
      - {
          collect: second,
          optional: true,
          ask: 'Another?',
          choices: { from: items, value: id, label: '{{name}}' },
        }
      - confirm: 'Swap {{first.label}}{{#if second}} and {{second.label}}{{/if}}?'
      - { call: done, http: api POST /swap, args: { p: first.product } }
      - say: WROTE {{first.product}}
  ONE:
    match: single
    steps:
      - { call: items, http: api GET /items }
      - { collect: item, ask: 'Which?', choices: { from: items, value: id, label: '{{name}}' } }
      - { call: stock, http: 'api GET /stock/{p}', args: { p: item.product } }
      - confirm: 'Swap {{item.label}}?'
      - { call: done, http: api POST /swap, args: { p: item.product } }
      - say: WROTE {{item.product}}
  STATUS:
    match: status
    steps:
      - { call: items, http: api GET /items }
      - { collect: item, ask: 'Which?', choices: { from: items, value: id, label: '{{name}}' } }
      - say: PICKED {{item.label}}
  SIZE:
    match: shoes
    steps:
      - { call: items, http: api GET /items }
      - {
          collect: variant,
          ask: 'Which?',
          choices: { from: items, value: id, label: '{{name}}', match: [size] },
        }
      - say: PICKED {{variant.label}}
