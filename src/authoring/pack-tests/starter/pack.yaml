# yaml-language-server: $schema=.schemas/pack.json
flows:
  GREET:
    description: Say hello
    title: saying hello
    match: ^(hi|hello)\b
    steps:
      - collect: name
        ask: Hello. What is your name?
      - say: Nice to meet you, {{name}}.
