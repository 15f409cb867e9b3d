tools:
  container:routerAdvice: { run: true }

tests:
  - name: advises on a symptom, and asks when there is none
    turns:
      - user: My router is acting up
        intent: SUPPORT_DIAGNOSTIC
        state: IDLE
        reply: What does the router do, and which lights are on?
        calls:
          - name: container:routerAdvice
            args: { pageId: 0, sectionId: 0, containerId: 0, symptom: My router is acting up }
      - &slow
        user: The wifi is slow
        reply: Move the router away from walls, and try the 5 GHz network.
      - &red
        user: The modem has a red light
        reply: Unplug the router for 30 seconds, then check the cable to the wall.

  - name: recalls a link from beyond the summary
    turns:
      - &firmware
        user: I need to reset the firmware
        reply: To reset the firmware, open http://router.local/admin_reset with the default PIN 1234.
      - *slow
      - *red
      - *slow
      - *red
      - user: What was the firmware link you gave me?
        state: RECALL
        calls: []
        reply: >-
          Based on our previous troubleshooting, you should use http://router.local/admin_reset with the
          default PIN 1234.

  - name: recalls advice that has no link
    turns:
      - *slow
      - user: What did you say about the slow wifi?
        state: RECALL
        reply: 'Earlier I said: Move the router away from walls, and try the 5 GHz network.'

  - name: says so when there is nothing to recall
    turns:
      # Beside the other examples, the list of topics is cut off at eight.
      - { user: zxqv, intent: UNKNOWN, reply: { matches: 'router trouble|(;.*){7}' } }
      - { user: Remind me of the link, state: RECALL, reply: I can't find that in our conversation. }

  - name: shows the model the summary and the recalled turns
    model: { respond: { result: 'Open http://router.local/admin_reset.' } }
    turns:
      - *firmware
      - *slow
      - *red
      - { user: The internet drops, intent: SUPPORT_DIAGNOSTIC }
      - user: What was the firmware link you gave me?
        reply: Open http://router.local/admin_reset.
        prompt:
          contains:
            - Answer from the earlier turns alone, and copy links and codes exactly.
            - 'Question: "What was the firmware link you gave me?"'
          matches: '(?s)Summary: .*wifi is slow.*red light.*internet drops.*Earlier turns: .*admin_reset'
