# Today is Monday 2030-01-07.
tools:
  pay.payees: { result: [{ id: mum, name: Mum }, { id: rent, name: Rent }, { id: dana, name: Dana Cole }] }
  pay.transfer: { result: {} }
  stop.subs: { result: [{ id: music, name: Music }] }
  stop.stop: { result: {} }
  track.status: { result: {} }
tests:
  - name: 'after pay / Mum / 50: you sure'
    turns:
      - { user: 'pay' }
      - { user: 'Mum' }
      - { user: '50' }
      - user: 'you sure'
        calls: []
  - name: 'after pay / Mum / 50: can you confirm the details'
    turns:
      - { user: 'pay' }
      - { user: 'Mum' }
      - { user: '50' }
      - user: 'can you confirm the details'
        calls: []
  - name: 'after pay / Mum / 50: exactly how much'
    turns:
      - { user: 'pay' }
      - { user: 'Mum' }
      - { user: '50' }
      - user: 'exactly how much'
        calls: []
  - name: "after pay / Mum / 50: you sure that's right"
    turns:
      - { user: 'pay' }
      - { user: 'Mum' }
      - { user: '50' }
      - user: "you sure that's right"
        calls: []
  - name: "after pay / Mum / 50: ok that's too much"
    turns:
      - { user: 'pay' }
      - { user: 'Mum' }
      - { user: '50' }
      - user: "ok that's too much"
        calls: []
  - name: 'after pay / Mum / 50: yeah, too much'
    turns:
      - { user: 'pay' }
      - { user: 'Mum' }
      - { user: '50' }
      - user: 'yeah, too much'
        calls: []
  - name: "after pay / Mum / 50: I'm at work"
    turns:
      - { user: 'pay' }
      - { user: 'Mum' }
      - { user: '50' }
      - user: "I'm at work"
        calls: []
  - name: 'after pay / Mum / 50: ok show me the details'
    turns:
      - { user: 'pay' }
      - { user: 'Mum' }
      - { user: '50' }
      - user: 'ok show me the details'
        calls: []
  - name: 'after pay / Mum / 50: to Roger'
    turns:
      - { user: 'pay' }
      - { user: 'Mum' }
      - { user: '50' }
      - user: 'to Roger'
        calls: []
  - name: "after pay / Mum / 50: ok I'm done with you"
    turns:
      - { user: 'pay' }
      - { user: 'Mum' }
      - { user: '50' }
      - user: "ok I'm done with you"
        calls: []
  - name: 'after cancel my subscription: cancel this request'
    turns:
      - { user: 'cancel my subscription' }
      - user: 'cancel this request'
        calls: []
  - name: 'after cancel my subscription: cancel my appointment'
    turns:
      - { user: 'cancel my subscription' }
      - user: 'cancel my appointment'
        calls: []
  - name: "after cancel my subscription: I'm happy with it"
    turns:
      - { user: 'cancel my subscription' }
      - user: "I'm happy with it"
        calls: []
  - name: 'after cancel my subscription: no changes please'
    turns:
      - { user: 'cancel my subscription' }
      - user: 'no changes please'
        calls: []
