tools:
  wire.hold: { result: {} }
  wire.release: { result: {} }
  wire.send: { result: { id: W-1 } }
tests:
  - name: sends a large wire once it is approved
    claims: { sub: c-1 }
    turns:
      - { user: wire 5000, state: CONFIRMATION }
      - { user: 'yes', calls: [wire.hold] }
      - { wait: 3d, approve: wire.send, calls: [wire.send], state: COMPLETED }
  - name: releases the money when it is refused
    turns:
      - { user: wire 5000, state: CONFIRMATION }
      - { user: 'yes', calls: [wire.hold] }
      - refuse: { action: wire.send, reason: Please call us. }
        calls: [wire.release]
        reply: { contains: Please call us. }
  - name: asks its question again after a person
    turns:
      - { user: wire money, reply: How much? }
      - { user: talk to a human, reply: { contains: asked for a person } }
      - { operator: Hello., reply: Hello. }
      - { handBack: true, reply: { contains: How much? } }
