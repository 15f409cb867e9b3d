ce_intent:
  - intent_code: FAQ
    display_name: general questions
    starter: What are your opening hours?
    description: Answer a general question from the FAQ
    priority: 10

ce_intent_classifier:
  - intent_code: FAQ
    state_code: IDLE
    rule_type: REGEX
    pattern: (^|[,.!] *|\b(and|but|so|also) )(how (do|can|to|long|much)|what(['’]?s| is| are| does)|when|where|explain)\b|\b(faq|opening hours)\b|^help\W*$
    priority: 10

ce_container_config:
  - { intent_code: FAQ, state_code: IDLE, input_param_name: faq, provider: faqSearch }

ce_prompt_template:
  - intent_code: FAQ
    state_code: IDLE
    response_type: TEXT
    temperature: 0.1
    system_prompt: Answer briefly, from the FAQ entry alone. If there is no entry, say that you do not know.
    user_prompt: |
      Question: {{resolved_user_input | json}}
      FAQ entry: {{container_data.faq.answer ?: 'none'}}

ce_response:
  - intent_code: FAQ
    state_code: IDLE
    response_type: DERIVED
    exact_text: "{{container_data.faq.answer ?: 'The FAQ has no answer to that.'}}"
