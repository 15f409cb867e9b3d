convengine:
  flow:
    memory: { enabled: true, summary-max-chars: 1200, recent-turns-for-summary: 3 }

ce_intent:
  - intent_code: SUPPORT_DIAGNOSTIC
    display_name: router trouble
    starter: My router is acting up
    description: Troubleshoot a router, or recall advice that was given earlier

ce_intent_classifier:
  - intent_code: SUPPORT_DIAGNOSTIC
    state_code: IDLE
    rule_type: REGEX
    pattern: \b(router|firmware|wi-?fi|internet|modem)\b
    priority: 8
  - intent_code: SUPPORT_DIAGNOSTIC
    state_code: RECALL
    rule_type: REGEX
    pattern: \b(did (you|i)|(you|i) (already )?(told|gave|said|sent|mentioned)|remind me)\b.*\b(link|url|address|pin|advice)\b|\b(what|which)\b.*\b(link|url)\b|\bwhat did you (say|tell me) about\b
    priority: 7

ce_container_config:
  - { intent_code: SUPPORT_DIAGNOSTIC, state_code: IDLE, input_param_name: symptom, provider: routerAdvice }

ce_prompt_template:
  - intent_code: SUPPORT_DIAGNOSTIC
    state_code: RECALL
    response_type: TEXT
    system_prompt: Answer from the earlier turns alone, and copy links and codes exactly.
    user_prompt: |
      Question: {{user_input | json}}
      Summary: {{memory.session_summary}}
      Earlier turns: {{memory_recall}}

ce_response:
  - intent_code: SUPPORT_DIAGNOSTIC
    state_code: IDLE
    exact_text: "{{container_data.symptom.advice ?: 'What does the router do, and which lights are on?'}}"
  - intent_code: SUPPORT_DIAGNOSTIC
    state_code: RECALL
    response_type: DERIVED
    exact_text: >-
      {{#if memory_recall | match('https?://')}}Based on our previous troubleshooting, you should use
      {{memory_recall | match('https?://.*')}}{{else}}{{#if memory_recall}}Earlier I said:
      {{memory.recalled[0].assistant}}{{else}}I can't find that in our conversation.{{/if}}{{/if}}
