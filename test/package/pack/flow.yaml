flows:
  STOCK:
    description: Say how many of an item are in stock
    match: \bstock\b
    steps:
      - collect: item
        ask: Which item?
      - call: shelf
        tool: shelf.count
        args: { item: item }
      - say: We have {{shelf.count}}.
ce_mcp_tool:
  - {
      tool_code: shelf.count,
      tool_group: SHOP,
      intent_code: STOCK,
      state_code: ANY,
      description: Counts,
      safety: read,
    }
