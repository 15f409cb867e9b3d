# yaml-language-server: $schema=.schemas/test.json
tests:
  - name: greets the user by name
    turns:
      - user: Hi
        intent: GREET
        reply: Hello. What is your name?
      - user: Ada
        slots: { name: Ada }
        reply: Nice to meet you, Ada.
