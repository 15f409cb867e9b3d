# Today is Monday 2030-01-07.
tools:
  pay.payees: { result: [{ id: mum, name: Mum }, { id: rent, name: Rent }, { id: dana, name: Dana Cole }] }
  pay.transfer: { result: {} }
  stop.subs: { result: [{ id: music, name: Music }] }
  stop.stop: { result: {} }
  track.status: { result: {} }
tests:
  - name: 'after register / Dana Cole / 12 High Street: Nice'
    turns:
      - { user: 'register' }
      - { user: 'Dana Cole' }
      - { user: '12 High Street' }
      - user: 'Nice'
        slots: { 'city': 'Nice' }
  - name: 'after register / Dana Cole / 12 High Street: Stoke-on-Trent'
    turns:
      - { user: 'register' }
      - { user: 'Dana Cole' }
      - { user: '12 High Street' }
      - user: 'Stoke-on-Trent'
        slots: { 'city': 'Stoke-on-Trent' }
  - name: 'after register / Dana Cole: 14 June Street'
    turns:
      - { user: 'register' }
      - { user: 'Dana Cole' }
      - user: '14 June Street'
        slots: { 'street': '14 June Street' }
  - name: 'after pay / Mum: ٢٥'
    turns:
      - { user: 'pay' }
      - { user: 'Mum' }
      - user: '٢٥'
        slots: { 'amount': 25 }
  - name: 'after pay / Mum: 3 dollars 50 cents'
    turns:
      - { user: 'pay' }
      - { user: 'Mum' }
      - user: '3 dollars 50 cents'
        slots: { 'amount': 3.5 }
  - name: 'after pay / Mum: hundred dollars'
    turns:
      - { user: 'pay' }
      - { user: 'Mum' }
      - user: 'hundred dollars'
        slots: { 'amount': 100 }
  - name: 'after hotel / 10 March to 12 March: 2 adults no children'
    turns:
      - { user: 'hotel' }
      - { user: '10 March to 12 March' }
      - user: '2 adults no children'
        slots: { 'adults': 2, 'children': 0 }
  - name: 'after table / tomorrow: 12 noon'
    turns:
      - { user: 'table' }
      - { user: 'tomorrow' }
      - user: '12 noon'
        slots: { 'time': '12:00' }
