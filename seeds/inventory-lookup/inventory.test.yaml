tools:
  inventory.count: { raw: [{ count: 421 }] }

tests:
  - name: counts the stock in one turn
    turns:
      - user: How many running shoes are left in warehouse B?
        intent: DATABASE_QUERY
        state: IDLE
        reply: We currently have 421 units of running shoes allocated to warehouse B.
        progress: [Checking the inventory database...]
        audit: [{ stage: RULE_MATCH, payload: { rulePhase: POST_SCHEMA_EXTRACTION } }]
        calls: [{ name: inventory.count, args: { itemType: running shoes, warehouseId: B }, safety: read }]

  - name: asks for what is missing before it looks
    tools: { inventory.count: { raw: [{ count: 12 }] } }
    turns:
      - user: Check the stock
        reply: Which item and warehouse?
        progress: []
        calls: []
        expects:
          slots:
            - { name: itemType, type: string, enum: [running shoes, hiking boots, sandals] }
            - { name: warehouseId, type: string, enum: [A, B, C] }
      - { user: sandals, reply: Which warehouse?, calls: [] }
      - user: A
        reply: We currently have 12 units of sandals allocated to warehouse A.
        calls: [{ name: inventory.count, args: { itemType: sandals, warehouseId: A } }]

  - name: gives no count when the database fails
    tools: { inventory.count: [{ fails: unsent }, { raw: [{ count: 58 }] }] }
    turns:
      - { user: Inventory of hiking boots in warehouse C, reply: { lacks: We currently have } }
      - { user: try again, reply: We currently have 58 units of hiking boots allocated to warehouse C. }

  - name: leaves other messages alone
    turns:
      - { user: zxqv, intent: UNKNOWN, reply: { contains: stock levels }, calls: [], progress: [] }
