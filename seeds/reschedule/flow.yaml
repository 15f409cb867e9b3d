connections:
  api: { baseUrlEnv: APPOINTMENTS_API_URL }
flows:
  RESCHEDULE:
    description: Move an appointment to another time
    title: moving an appointment
    starter: I need to reschedule
    match: \breschedul|\b(move|change|postpone)\b.*\bappointment\b
    steps:
      - collect: customerId
        title: customer number
        ask: What is your customer number?
      - call: appointments
        http: api GET /customers/{customerId}/appointments
        reject: [{ status: 404, say: I can't find that customer., clear: [customerId] }]
      - collect: appointment
        ask: Which appointment?
        choices:
          from: appointments
          value: id
          label: '{{title}} on {{start | date}}'
          match: [title, start]
        empty: You have no appointments.
      - collect: day
        ask: Which day?
        format: date
        direction: future
      - call: free
        http: api GET /appointments/{id}/free
        args: { id: appointment.value, day: day }
        reject: [{ if: free.length == 0, say: Nothing is free that day., clear: [day] }]
      - collect: time
        ask: Which time?
        choices: { from: free, value: id, label: '{{start | time}}', match: [start] }
      - confirm: Move {{appointment.label}} to {{day | date}}, {{time.label}}?
      - call: move
        description: Move the appointment
        http: api PATCH /appointments/{id}
        args: { id: appointment.value, slot: time.value }
        safety: idempotent
        reject: [{ status: 409, say: That time has just gone., clear: [free, time] }]
      - say: It is now on {{day | date}}, {{time.label}}.
