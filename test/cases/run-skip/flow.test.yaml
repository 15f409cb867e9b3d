tools:
  pax.flights: { result: [{ id: f1, name: Morning }, { id: f2, name: Evening }] }
  pax.done: { result: {} }
  ret.orders: { result: [{ id: o1, name: Summer }, { id: o2, name: Winter }] }
  ret.items:
    - { result: [{ id: a, name: Lamp }, { id: b, name: Clock }] }
    - { result: [{ id: c, name: Boots }, { id: d, name: Grill }] }
  ret.done: { result: {} }
tests:
  - name: a required choice is asked again
    turns:
      - { user: return }
      - { user: summer }
      - { user: lamp }
      - { user: W123 }
      - { user: skip }
      - { user: change order to winter, state: ASK_ITEM }
