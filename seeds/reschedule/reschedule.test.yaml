tools:
  reschedule.appointments:
    result:
      - { id: appt-3, title: Dentist, start: 2030-01-10T09:00 }
      - { id: appt-12, title: Eye test, start: 2030-01-19T09:00 }
  reschedule.free:
    result:
      - { id: slot-1, start: 2030-01-15T13:00 }
      - { id: slot-2, start: 2030-01-15T13:30 }
  reschedule.move: { result: {} }

tests:
  - name: moves an appointment to a free time
    now: &monday 2030-01-07T09:00:00Z
    turns:
      - &open
        user: I need to reschedule
        intent: RESCHEDULE
        audit: [{ stage: INTENT_RESOLVED, payload: { state: IDLE } }]
        state: ASK_CUSTOMER_ID
        context: { interaction_mode: COLLECT }
        reply: What is your customer number?
        expects: { slots: [{ name: customerId, label: customer number }] }
      - &customer
        user: 1234
        state: ASK_APPOINTMENT
        context: { interaction_mode: COLLECT }
        reply: { contains: Which appointment? }
        choices: ['Dentist on Thursday, January 10, 2030', 'Eye test on Saturday, January 19, 2030']
        calls: [{ name: reschedule.appointments, http: GET /customers/1234/appointments, safety: read }]
      - &dentist
        user: the dentist
        state: ASK_DAY
        context: { interaction_mode: COLLECT }
        reply: Which day?
        expects: { slots: [{ name: day, format: date }] }
      - &day
        user: 15 January
        state: ASK_TIME
        context: { interaction_mode: COLLECT }
        reply: { contains: Which time? }
        choices: ['1:00 PM', '1:30 PM']
        calls: [{ name: reschedule.free, http: 'GET /appointments/appt-3/free?day=2030-01-15', safety: read }]
      - &time
        user: half past one
        state: CONFIRMATION
        reply: Move Dentist on Thursday, January 10, 2030 to Tuesday, January 15, 2030, 1:30 PM?
        context: { interaction_mode: CONFIRM }
        calls: []
      - &move
        user: yes
        state: COMPLETED
        reply: It is now on Tuesday, January 15, 2030, 1:30 PM.
        context: { interaction_mode: FINAL }
        calls:
          [
            {
              name: reschedule.move,
              http: PATCH /appointments/appt-3,
              body: { slot: slot-2 },
              safety: idempotent,
            },
          ]
      - { user: yes, intent: UNKNOWN, calls: [] }

  - name: finds an appointment by its day, and reads a day as the next one
    now: *monday
    turns:
      - { user: Please postpone my appointment, intent: RESCHEDULE }
      - *customer
      - { user: the one on Saturday, slots: { appointment: { value: appt-12 } } }
      - { user: 3 January, slots: { day: 2031-01-03 } }
      - { user: the first, state: CONFIRMATION }
      - { user: make it 1:30 pm, state: CONFIRMATION, slots: { time: { value: slot-2 } }, calls: [] }
      - { user: start over, slots: { day: null }, calls: [] }

  - name: asks for another day when nothing is free
    now: *monday
    turns:
      - *open
      - *customer
      - *dentist
      - user: Sunday
        tools: { reschedule.free: { result: [] } }
        state: ASK_DAY
        reply: Nothing is free that day. Which day?
        slots: { day: null }
      - *day

  - name: looks again when the time has just gone
    now: *monday
    turns:
      - *open
      - *customer
      - *dentist
      - *day
      - *time
      - user: yes
        tools:
          reschedule.move: { status: 409 }
          reschedule.free:
            result: [{ id: slot-1, start: 2030-01-15T13:00 }, { id: slot-3, start: 2030-01-15T14:00 }]
        state: ASK_TIME
        reply: { contains: That time has just gone., lacks: no longer there }
        choices: ['1:00 PM', '2:00 PM']
        slots: { time: null, day: 2030-01-15 }

  - name: offers a retry when the move cannot be sent
    now: *monday
    tools: { reschedule.move: [{ fails: unsent }, { result: {} }] }
    turns:
      - *open
      - *customer
      - *dentist
      - *day
      - *time
      - user: yes
        state: PROCESSING
        context: { interaction_mode: PROCESSING, interaction_contract: { allows: [retry, edit, reset] } }
      - { <<: *move, user: try again }

  - name: asks again for an unknown customer, and ends when there is no appointment
    tools: { reschedule.appointments: [{ status: 404 }, { result: [] }] }
    turns:
      - *open
      - user: 9
        reply: I can't find that customer. What is your customer number?
        slots: { customerId: null }
      - { user: 1000, state: ENDED, reply: You have no appointments., context: { interaction_mode: FINAL } }

  - name: leaves other messages alone
    turns:
      - { user: zxqv, intent: UNKNOWN, reply: { contains: moving an appointment } }
