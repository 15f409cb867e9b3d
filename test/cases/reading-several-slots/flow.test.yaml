tests:
  - name: zip is not stored in the name
    turns:
      - { user: login }
      - { user: '54321' }
      - { user: 'Dana Cole, 54321', slots: { fullName: Dana Cole } }
  - name: name and zip with no comma
    turns:
      - { user: login }
      - { user: Dana Cole 54321, state: COMPLETED }
  - name: narrows to one slot after a miss
    turns:
      - { user: address }
      - { user: '???', reply: { lacks: 'Street, city and zip?' } }
  - name: address in one message
    turns:
      - { user: address }
      - { user: '12 Main St, Springfield, 62701', state: COMPLETED }
  - name: an email inside a sentence
    turns:
      - { user: mail me }
      - { user: you can reach me at dana@example.com, state: COMPLETED }
