connections:
  api: { baseUrlEnv: CARDS_API_URL }
flows:
  BLOCK_CARD:
    description: Block a lost or stolen card
    title: blocking a card
    starter: I lost my card
    match:
      - \b(lost|stolen|block|freeze)\b.*\b(card|visa|mastercard)\b
      - \b(card|visa|mastercard)\b.*\b(lost|stolen)\b
    steps:
      - collect: customerId
        title: customer number
        ask: What is your customer number?
      - call: cards
        http: api GET /customers/{customer}/cards
        args: { customer: customerId }
        reject: [{ status: 404, say: I can't find that customer., clear: [customerId] }]
      - collect: card
        ask: Which card?
        choices:
          from: cards
          value: id
          label: '{{brand}} ending {{last4}}'
          match: [brand, last4]
        empty: You have no active cards.
      - confirm: Block {{card.label}}?
      - call: block
        description: Block the card
        http: api POST /cards/{id}/block
        args: { id: card.value }
        safety: idempotent
      - confirm: '{{card.label}} is blocked. Order a replacement?'
        declined: The card stays blocked.
      - call: replace
        description: Order a replacement
        http: api POST /cards/{id}/replacement
        args: { id: card.value }
        safety: idempotent
      - say: Your replacement is on its way.
