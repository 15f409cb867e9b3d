# Today is Monday 2030-01-07.
tools:
  pay.payees: { result: [{ id: mum, name: Mum }, { id: rent, name: Rent }, { id: dana, name: Dana Cole }] }
  pay.transfer: { result: {} }
  stop.subs: { result: [{ id: music, name: Music }] }
  stop.stop: { result: {} }
  track.status: { result: {} }
tests:
  - name: "after register: I'm driving"
    turns:
      - { user: 'register' }
      - user: "I'm driving"
        slots: { 'fullName': null }
  - name: 'after register: be right back'
    turns:
      - { user: 'register' }
      - user: 'be right back'
        slots: { 'fullName': null }
  - name: 'after register: this is useless'
    turns:
      - { user: 'register' }
      - user: 'this is useless'
        slots: { 'fullName': null }
  - name: "after register: it's private"
    turns:
      - { user: 'register' }
      - user: "it's private"
        slots: { 'fullName': null }
  - name: 'after register: let me ask my wife'
    turns:
      - { user: 'register' }
      - user: 'let me ask my wife'
        slots: { 'fullName': null }
  - name: 'after register: I already told you'
    turns:
      - { user: 'register' }
      - user: 'I already told you'
        slots: { 'fullName': null }
  - name: 'after register: Hi, Dana Cole'
    turns:
      - { user: 'register' }
      - user: 'Hi, Dana Cole'
        reply: { 'lacks': ['[fullName Hi, Dana Cole]'] }
  - name: 'after register: Dana Cole is my name'
    turns:
      - { user: 'register' }
      - user: 'Dana Cole is my name'
        reply: { 'lacks': ['[fullName Dana Cole is my name]'] }
  - name: 'after register / Dana Cole: 22 City Road'
    turns:
      - { user: 'register' }
      - { user: 'Dana Cole' }
      - user: '22 City Road'
        slots: { 'city': null }
  - name: 'after register / Dana Cole: I live at 12 High Street'
    turns:
      - { user: 'register' }
      - { user: 'Dana Cole' }
      - user: 'I live at 12 High Street'
        reply: { 'lacks': ['[street I live at 12 High Street]'] }
