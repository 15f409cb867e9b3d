# Today is Monday 2030-01-07.
tools:
  pay.payees: { result: [{ id: mum, name: Mum }, { id: rent, name: Rent }, { id: dana, name: Dana Cole }] }
  pay.transfer: { result: {} }
  stop.subs: { result: [{ id: music, name: Music }] }
  stop.stop: { result: {} }
  track.status: { result: {} }
tests:
  - name: 'after contact details: a. cole@example.com'
    turns:
      - { user: 'contact details' }
      - user: 'a. cole@example.com'
        reply: { 'lacks': ['[email cole@example.com]'] }
  - name: 'after contact details / dana@example.com: +44 (0)20 7946 0123'
    turns:
      - { user: 'contact details' }
      - { user: 'dana@example.com' }
      - user: '+44 (0)20 7946 0123'
        reply: { 'lacks': ['[phone +4402079460123]'] }
  - name: 'after track: A 77120'
    turns:
      - { user: 'track' }
      - user: 'A 77120'
        reply: { 'lacks': 'Order 77120 is' }
  - name: 'after track: SO 10442'
    turns:
      - { user: 'track' }
      - user: 'SO 10442'
        reply: { 'lacks': 'Order 10442 is' }
  - name: 'after pay / Mum: A$20'
    turns:
      - { user: 'pay' }
      - { user: 'Mum' }
      - user: 'A$20'
        slots: { 'amount': null }
  - name: 'after pay / Mum: 5,0000'
    turns:
      - { user: 'pay' }
      - { user: 'Mum' }
      - user: '5,0000'
        reply: { 'lacks': ['[amount 5]'] }
  - name: 'after hotel / 10 March to 12 March: 2 adults, my child is 9'
    turns:
      - { user: 'hotel' }
      - { user: '10 March to 12 March' }
      - user: '2 adults, my child is 9'
        reply: { 'lacks': ['[children 9]'] }
