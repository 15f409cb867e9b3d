# Today is Monday 2030-01-07.
tools:
  pay.payees: { result: [{ id: mum, name: Mum }, { id: rent, name: Rent }, { id: dana, name: Dana Cole }] }
  pay.transfer: { result: {} }
  stop.subs: { result: [{ id: music, name: Music }] }
  stop.stop: { result: {} }
  track.status: { result: {} }
tests:
  - name: 'opening: table a week on Friday'
    turns:
      - user: 'table a week on Friday'
        reply: { 'lacks': ['[day 2030-01-11]'] }
  - name: 'opening: table a week from tomorrow'
    turns:
      - user: 'table a week from tomorrow'
        reply: { 'lacks': ['[day 2030-01-08]'] }
  - name: 'opening: table for the first Friday in February'
    turns:
      - user: 'table for the first Friday in February'
        reply: { 'lacks': ['[day 2030-01-11]'] }
  - name: 'opening: table for Easter Sunday'
    turns:
      - user: 'table for Easter Sunday'
        reply: { 'lacks': ['[day 2030-01-13]'] }
  - name: 'opening: table for the Friday after next'
    turns:
      - user: 'table for the Friday after next'
        reply: { 'lacks': ['[day 2030-01-11]'] }
  - name: 'opening: table for my 30th birthday'
    turns:
      - user: 'table for my 30th birthday'
        slots: { 'day': null }
  - name: 'opening: table on the 2nd floor'
    turns:
      - user: 'table on the 2nd floor'
        slots: { 'day': null }
  - name: 'opening: table tomorrow at twenty past 7 pm'
    turns:
      - user: 'table tomorrow at twenty past 7 pm'
        reply: { 'lacks': ['[time 19:00]'] }
  - name: 'opening: table for 2 adults and 3 children tomorrow at 7pm'
    turns:
      - user: 'table for 2 adults and 3 children tomorrow at 7pm'
        reply: { 'lacks': ['[guests 2]'] }
  - name: 'opening: table for two dozen tomorrow at 7pm'
    turns:
      - user: 'table for two dozen tomorrow at 7pm'
        reply: { 'lacks': ['[guests 2]'] }
  - name: 'opening: send $2 M to Mum'
    turns:
      - user: 'send $2 M to Mum'
        reply: { 'lacks': ['[amount 2]'] }
  - name: 'opening: send $20 AUD to Mum'
    turns:
      - user: 'send $20 AUD to Mum'
        slots: { 'amount': null }
  - name: 'opening: send half of $80 to Mum'
    turns:
      - user: 'send half of $80 to Mum'
        reply: { 'lacks': ['[amount 80]'] }
  - name: 'opening: send Mum $15, the bill was $60'
    turns:
      - user: 'send Mum $15, the bill was $60'
        reply: { 'lacks': ['[amount 60]'] }
  - name: 'opening: send Sam the $40 from Mum'
    turns:
      - user: 'send Sam the $40 from Mum'
        slots: { 'payee': null }
  - name: 'opening: parcel, weight 5 lb'
    turns:
      - user: 'parcel, weight 5 lb'
        reply: { 'lacks': 'Weight 5 kg' }
  - name: 'opening: flight from Paris to St. Louis'
    turns:
      - user: 'flight from Paris to St. Louis'
        reply: { 'lacks': ['[destinationCity St]'] }
  - name: 'opening: flight from New York to Rio de Janeiro'
    turns:
      - user: 'flight from New York to Rio de Janeiro'
        reply: { 'lacks': ['[destinationCity Rio]'] }
  - name: 'opening: I need a flight from London to visit Grandma'
    turns:
      - user: 'I need a flight from London to visit Grandma'
        slots: { 'destinationCity': null }
  - name: 'opening: callback tomorrow at 3pm EST'
    turns:
      - user: 'callback tomorrow at 3pm EST'
        timeZone: 'America/Los_Angeles'
        reply: { 'lacks': ['[when 2030-01-08T15:00:00-08:00]'] }
