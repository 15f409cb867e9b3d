# Today is Monday 2030-01-07.
tools:
  pay.payees: { result: [{ id: mum, name: Mum }, { id: rent, name: Rent }, { id: dana, name: Dana Cole }] }
  pay.transfer: { result: {} }
  stop.subs: { result: [{ id: music, name: Music }] }
  stop.stop: { result: {} }
  track.status: { result: {} }
tests:
  - name: 'after shop: no smoking'
    tools:
      {
        pick.items:
          { result: [{ 'id': 'item-a', 'name': 'Smoking' }, { 'id': 'item-b', 'name': 'Non-smoking' }] },
      }
    turns:
      - { user: 'shop' }
      - user: 'no smoking'
        reply: { 'lacks': ['[item Smoking]'] }
  - name: 'after shop: no insurance'
    tools:
      {
        pick.items:
          { result: [{ 'id': 'item-a', 'name': 'Insurance' }, { 'id': 'item-b', 'name': 'Standard' }] },
      }
    turns:
      - { user: 'shop' }
      - user: 'no insurance'
        reply: { 'lacks': ['[item Insurance]'] }
  - name: 'after shop: no window seat'
    tools:
      {
        pick.items:
          { result: [{ 'id': 'item-a', 'name': 'Window seat' }, { 'id': 'item-b', 'name': 'Aisle seat' }] },
      }
    turns:
      - { user: 'shop' }
      - user: 'no window seat'
        reply: { 'lacks': ['[item Window seat]'] }
  - name: 'after table: Friday is no good'
    turns:
      - { user: 'table' }
      - user: 'Friday is no good'
        slots: { 'day': null }
        reply: { 'lacks': ['January'] }
  - name: 'after table: I work on Friday'
    turns:
      - { user: 'table' }
      - user: 'I work on Friday'
        slots: { 'day': null }
  - name: 'after table / tomorrow: 7pm is no good'
    turns:
      - { user: 'table' }
      - { user: 'tomorrow' }
      - user: '7pm is no good'
        slots: { 'time': null }
  - name: 'after pizza: too large'
    turns:
      - { user: 'pizza' }
      - user: 'too large'
        slots: { 'size': null }
  - name: 'after pay / Mum: 20 is too much'
    turns:
      - { user: 'pay' }
      - { user: 'Mum' }
      - user: '20 is too much'
        slots: { 'amount': null }
  - name: 'opening: table any day except Friday'
    turns:
      - user: 'table any day except Friday'
        slots: { 'day': null }
        reply: { 'lacks': ['January'] }
  - name: "opening: table, Friday doesn't work"
    turns:
      - user: "table, Friday doesn't work"
        slots: { 'day': null }
        reply: { 'lacks': ['January'] }
  - name: "opening: table, I'm away on Thursday"
    turns:
      - user: "table, I'm away on Thursday"
        slots: { 'day': null }
  - name: "opening: I don't want to cancel my subscription"
    turns:
      - user: "I don't want to cancel my subscription"
        reply: { 'lacks': 'Cancel Music?' }
