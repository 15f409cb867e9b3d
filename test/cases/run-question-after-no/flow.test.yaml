tests:
  - name: a question in the declined branch can be answered
    turns:
      - { user: renew, reply: Renew your plan for another year? }
      - { user: no, reply: May I ask why not? }
      - { user: too expensive, reply: 'Thanks, we will not renew it.' }
