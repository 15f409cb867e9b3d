tools:
  block_card.cards:
    result:
      - { id: card-0002, brand: Visa, last4: '0002' }
      - { id: card-7781, brand: Mastercard, last4: '7781' }
  block_card.block: { result: {} }
  block_card.replace: { result: {} }

tests:
  - name: blocks the chosen card and orders a replacement
    turns:
      - &lost
        user: I lost my card
        intent: BLOCK_CARD
        audit: [{ stage: INTENT_RESOLVED, payload: { state: IDLE } }]
        state: ASK_CUSTOMER_ID
        context: { interaction_mode: COLLECT }
        reply: What is your customer number?
        expects: { slots: [{ name: customerId, label: customer number }] }
      - &customer
        user: 1234
        state: ASK_CARD
        context: { interaction_mode: COLLECT }
        reply: |
          Which card?
          1. Visa ending 0002
          2. Mastercard ending 7781
        choices: [Visa ending 0002, Mastercard ending 7781]
        calls: [{ name: block_card.cards, http: GET /customers/1234/cards, safety: read }]
      - &pick
        user: the Mastercard
        state: CONFIRMATION
        reply: Block Mastercard ending 7781?
        slots: { card: { value: card-7781 } }
        calls: []
      - &block
        user: yes
        state: CONFIRMATION_2
        reply: Mastercard ending 7781 is blocked. Order a replacement?
        calls: [{ name: block_card.block, http: POST /cards/card-7781/block, body: {}, safety: idempotent }]
      - user: yes
        state: COMPLETED
        reply: Your replacement is on its way.
        context: { interaction_mode: FINAL }
        calls: [{ name: block_card.replace, http: POST /cards/card-7781/replacement, safety: idempotent }]
      - { user: yes, intent: UNKNOWN, calls: [] }

  - name: leaves the card blocked when no replacement is wanted
    tools: { block_card.block: { result: {} } }
    turns:
      - *lost
      - *customer
      - *pick
      - *block
      - user: no
        state: ENDED
        reply: The card stays blocked.
        context: { interaction_mode: FINAL }
        calls: []

  - name: says what was already done at a cancel
    tools: { block_card.block: { result: {} } }
    turns:
      - *lost
      - *customer
      - *pick
      - *block
      - { user: cancel, reply: { contains: Block the card }, calls: [] }

  - name: takes another card before the yes
    tools: { block_card.block: { fails: refused } }
    turns:
      - user: My card was stolen
        intent: BLOCK_CARD
        audit: [{ stage: INTENT_RESOLVED, payload: { state: IDLE } }]
      - *customer
      - { user: '7781', reply: Block Mastercard ending 7781?, context: { interaction_mode: CONFIRM } }
      - user: 'no, the Visa'
        state: CONFIRMATION
        reply: { contains: Block Visa ending 0002? }
        calls: []
      - { user: start over, slots: { card: null }, calls: [] }

  - name: asks again for an unknown customer, and ends when there is no card
    tools: { block_card.cards: [{ status: 404 }, { result: [] }] }
    turns:
      - *lost
      - user: 9
        state: ASK_CUSTOMER_ID
        reply: I can't find that customer. What is your customer number?
        slots: { customerId: null }
      - { user: 1000, state: ENDED, reply: You have no active cards. }

  - name: offers a retry when the block fails
    tools: { block_card.block: [{ fails: unsent }, { result: {} }] }
    turns:
      - *lost
      - *customer
      - *pick
      - user: yes
        state: PROCESSING
        context: { interaction_mode: PROCESSING, interaction_contract: { allows: [retry, edit, reset] } }
        reply: { contains: try again }
      - { <<: *block, user: try again }

  - name: leaves other messages alone
    turns:
      - { user: zxqv, intent: UNKNOWN, reply: { contains: blocking a card } }
