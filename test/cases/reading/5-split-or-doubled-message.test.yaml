# Today is Monday 2030-01-07.
tools:
  pay.payees: { result: [{ id: mum, name: Mum }, { id: rent, name: Rent }, { id: dana, name: Dana Cole }] }
  pay.transfer: { result: {} }
  stop.subs: { result: [{ id: music, name: Music }] }
  stop.stop: { result: {} }
  track.status: { result: {} }
tests:
  - name: 'after pay / 2: 2 (sent before the last reply was seen)'
    turns:
      - { user: 'pay' }
      - { user: '2' }
      - user: '2'
        inReplyTo: 1
        slots: { 'amount': null }
  - name: 'after register / Dana: Cole (sent before the last reply was seen)'
    turns:
      - { user: 'register' }
      - { user: 'Dana' }
      - user: 'Cole'
        inReplyTo: 1
        slots: { 'street': null }
  - name: 'after pay / Mum / 50: .50 (sent before the last reply was seen)'
    turns:
      - { user: 'pay' }
      - { user: 'Mum' }
      - { user: '50' }
      - user: '.50'
        inReplyTo: 2
        reply: { 'lacks': ['[amount 0.5]'] }
  - name: 'after register / Dana Cloe: *Cole'
    turns:
      - { user: 'register' }
      - { user: 'Dana Cloe' }
      - user: '*Cole'
        slots: { 'street': null }
  - name: 'after register / Dana Cloe: I meant Dana Cole'
    turns:
      - { user: 'register' }
      - { user: 'Dana Cloe' }
      - user: 'I meant Dana Cole'
        slots: { 'street': null }
