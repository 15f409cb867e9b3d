connections: { api: { baseUrlEnv: API_URL } }
flows:
  PAX:
    match: trip
    steps:
      - { collect: [adults, children], type: integer, ask: 'How many adults and children?' }
      - { call: flights, http: api GET /flights, args: { n: adults } }
      - { collect: flight, ask: 'Which flight?', choices: { from: flights, value: id, label: '{{name}}' } }
      - confirm: Book it for {{adults}} adults and {{children}} children?
      - {
          call: done,
          http: api POST /book,
          args: { adults: adults, children: children, flight: flight.value },
        }
      - say: WROTE
  RET:
    match: return
    steps:
      - { call: orders, http: api GET /orders }
      - { collect: order, ask: 'Which order?', choices: { from: orders, value: id, label: '{{name}}' } }
      - { call: items, http: 'api GET /orders/{id}', args: { id: order.value } }
      - { collect: item, ask: 'Which item?', choices: { from: items, value: id, label: '{{name}}' } }
      - confirm: Return {{item.label}} from {{order.label}}?
      - { call: done, http: api POST /return, args: { item: item.value } }
      - say: WROTE
