flows:
  WIRE:
    description: Wire money
    match: \bwire\b
    steps:
      - collect: amount
        ask: How much?
      - confirm: Wire {{amount}}?
      - call: hold
        tool: wire.hold
        args: { amount: amount }
        compensate: { tool: wire.release }
      - call: send
        tool: wire.send
        args: { amount: amount }
      - say: Wired, as {{send.id}}.
ce_mcp_tool:
  - {
      tool_code: wire.hold,
      tool_group: WIRE,
      intent_code: WIRE,
      state_code: ANY,
      description: Hold the money,
      safety: idempotent,
    }
  - {
      tool_code: wire.release,
      tool_group: WIRE,
      intent_code: WIRE,
      state_code: ANY,
      description: Release the money,
      safety: idempotent,
    }
  - {
      tool_code: wire.send,
      tool_group: WIRE,
      intent_code: WIRE,
      state_code: ANY,
      description: Send the money,
      approval_when: args.amount > 1000,
    }
