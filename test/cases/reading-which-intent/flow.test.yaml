tools:
  pick.colours: { result: [{ id: red }, { id: blue }] }
tests:
  - name: list - number 2
    turns:
      - { user: colour }
      - { user: number 2, reply: You chose blue. }
  - name: list - the last one
    turns:
      - { user: colour }
      - { user: the last one, reply: You chose blue. }
  - name: list - 2nd
    turns:
      - { user: colour }
      - { user: the 2nd, reply: You chose blue. }
  - name: intent - second
    turns:
      - { user: card }
      - { user: second, reply: Raising. }
  - name: intent - number 2
    turns:
      - { user: card }
      - { user: number 2, reply: Raising. }
  - name: intent - the last one
    turns:
      - { user: card }
      - { user: the last one, reply: Raising. }
  - name: intent - 2nd
    turns:
      - { user: card }
      - { user: the 2nd, reply: Raising. }
