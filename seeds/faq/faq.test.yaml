tools:
  container:faqSearch: { run: true }

tests:
  - name: answers from the FAQ with no model
    turns:
      - user: What are your opening hours?
        intent: FAQ
        state: IDLE
        reply: We are open from 9:00 to 17:00, Monday to Friday.
        calls:
          - name: container:faqSearch
            args: { pageId: 0, sectionId: 0, containerId: 0, faq: What are your opening hours? }
      - user: How long does a refund take?
        reply: Say "cancel my order". A refund takes five working days.
      - { user: Where is the moon?, intent: FAQ, reply: The FAQ has no answer to that. }
      - { user: faq, reply: 'Ask about opening hours, loan rates, refunds or moving a connection.' }

  - name: leaves other messages alone
    turns:
      - { user: zxqv, intent: UNKNOWN, reply: { contains: general questions }, calls: [] }

  - name: has the model word the entry
    model: { respond: { result: 'Nine to five, on weekdays.' } }
    turns:
      - user: When do you open?
        reply: Nine to five, on weekdays.
        modelCalls: 1
        prompt:
          contains:
            - Answer briefly, from the FAQ entry alone. If there is no entry, say that you do not know.
            - 'Question: "When do you open?"'
            - 'FAQ entry: We are open from 9:00 to 17:00, Monday to Friday.'
      - { user: Where is the moon?, prompt: { contains: 'FAQ entry: none' } }

  - name: gives the entry as it is when the model fails
    model: { respond: { status: 503 } }
    turns:
      - { user: When do you open?, reply: 'We are open from 9:00 to 17:00, Monday to Friday.' }
