# Today is Monday 2030-01-07.
tools:
  pay.payees: { result: [{ id: mum, name: Mum }, { id: rent, name: Rent }, { id: dana, name: Dana Cole }] }
  pay.transfer: { result: {} }
  stop.subs: { result: [{ id: music, name: Music }] }
  stop.stop: { result: {} }
  track.status: { result: {} }
tests:
  - name: 'after shop: £3'
    tools:
      {
        pick.items:
          {
            result:
              [
                { 'id': 'item-a', 'name': '£10' },
                { 'id': 'item-b', 'name': '£25' },
                { 'id': 'item-c', 'name': '£50' },
                { 'id': 'item-d', 'name': '£100' },
              ],
          },
      }
    turns:
      - { user: 'shop' }
      - user: '£3'
        slots: { 'item': null }
  - name: 'after shop: $25'
    tools:
      {
        pick.items:
          {
            result:
              [
                { 'id': 'item-a', 'name': '£10' },
                { 'id': 'item-b', 'name': '£25' },
                { 'id': 'item-c', 'name': '£50' },
                { 'id': 'item-d', 'name': '£100' },
              ],
          },
      }
    turns:
      - { user: 'shop' }
      - user: '$25'
        slots: { 'item': null }
  - name: 'after shop: $2'
    tools:
      {
        pick.items:
          {
            result:
              [
                { 'id': 'item-a', 'name': '$5' },
                { 'id': 'item-b', 'name': '$10' },
                { 'id': 'item-c', 'name': '$20' },
                { 'id': 'item-d', 'name': '$50' },
              ],
          },
      }
    turns:
      - { user: 'shop' }
      - user: '$2'
        slots: { 'item': null }
  - name: 'after shop: the one ending in 1'
    tools:
      {
        pick.items:
          {
            result:
              [
                { 'id': 'item-a', 'name': 'Visa ending 7732' },
                { 'id': 'item-b', 'name': 'Visa ending 4411' },
                { 'id': 'item-c', 'name': 'Mastercard ending 9051' },
              ],
          },
      }
    turns:
      - { user: 'shop' }
      - user: 'the one ending in 1'
        reply: { 'lacks': ['[item Visa ending 7732]'] }
  - name: 'after shop: B-'
    tools:
      {
        pick.items:
          {
            result:
              [
                { 'id': 'item-a', 'name': 'A+' },
                { 'id': 'item-b', 'name': 'A-' },
                { 'id': 'item-c', 'name': 'B+' },
                { 'id': 'item-d', 'name': 'O+' },
              ],
          },
      }
    turns:
      - { user: 'shop' }
      - user: 'B-'
        slots: { 'item': null }
  - name: 'after shop: A-'
    tools:
      {
        pick.items:
          {
            result:
              [
                { 'id': 'item-a', 'name': 'A+' },
                { 'id': 'item-b', 'name': 'A-' },
                { 'id': 'item-c', 'name': 'B+' },
                { 'id': 'item-d', 'name': 'O+' },
              ],
          },
      }
    turns:
      - { user: 'shop' }
      - user: 'A-'
        slots: { 'item': { 'label': 'A-' } }
  - name: 'after shop: C++'
    tools:
      {
        pick.items:
          {
            result:
              [
                { 'id': 'item-a', 'name': 'C' },
                { 'id': 'item-b', 'name': 'C++' },
                { 'id': 'item-c', 'name': 'C#' },
              ],
          },
      }
    turns:
      - { user: 'shop' }
      - user: 'C++'
        slots: { 'item': { 'label': 'C++' } }
  - name: 'after shop: the second of May'
    tools:
      {
        pick.items:
          {
            result:
              [
                { 'id': 'item-a', 'name': 'Haircut' },
                { 'id': 'item-b', 'name': 'Colour' },
                { 'id': 'item-c', 'name': 'Shave' },
              ],
          },
      }
    turns:
      - { user: 'shop' }
      - user: 'the second of May'
        slots: { 'item': null }
