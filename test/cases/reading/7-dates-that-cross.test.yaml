# Today is Monday 2030-01-07.
tools:
  pay.payees: { result: [{ id: mum, name: Mum }, { id: rent, name: Rent }, { id: dana, name: Dana Cole }] }
  pay.transfer: { result: {} }
  stop.subs: { result: [{ id: music, name: Music }] }
  stop.stop: { result: {} }
  track.status: { result: {} }
tests:
  - name: 'after hotel: 10 March to 12 March 2031'
    turns:
      - { user: 'hotel' }
      - user: '10 March to 12 March 2031'
        reply: { 'lacks': ['[checkInDate 2030-03-10]'] }
  - name: 'after hotel: 5 January to 9 January'
    turns:
      - { user: 'hotel' }
      - user: '5 January to 9 January'
        reply: { 'lacks': '[checkInDate 2031-01-05] [checkOutDate 2030-01-09]' }
  - name: 'after hotel: leave 9 May, arrive 4 May'
    turns:
      - { user: 'hotel' }
      - user: 'leave 9 May, arrive 4 May'
        reply: { 'lacks': ['[checkInDate 2030-05-09]'] }
  - name: 'after callback: tonight at midnight'
    turns:
      - { user: 'callback' }
      - user: 'tonight at midnight'
        reply: { 'lacks': ['[when 2030-01-07T00:00:00+00:00]', '[when 2030-01-07T00:00:00Z]'] }
  - name: 'after table: Good Friday'
    turns:
      - { user: 'table' }
      - user: 'Good Friday'
        reply: { 'lacks': ['[day 2030-01-11]'] }
