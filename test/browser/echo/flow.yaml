connections:
  api: { baseUrlEnv: ECHO_URL }
flows:
  NOTE:
    description: Keep a <b>note</b>
    match: \bkeep a note\b
    steps:
      - collect: note
        type: text
        verbatim: true
        ask: What is the note?
      - confirm: Keep {{note}}?
      - call: kept
        http: api POST /notes
        args: { note: note }
        approval: true
      - say: The service said {{kept.said}}
