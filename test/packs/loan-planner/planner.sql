-- In place of the loan pack's plan and responses: a model leads the tools and words the replies.
INSERT INTO ce_mcp_planner (intent_code, state_code, system_prompt, user_prompt)
VALUES ('LOAN_APPLICATION', 'PROCESS_APPLICATION',
        'Check credit, fraud and debt in that order, then submit, then answer.',
        'Values: {{schema_json}} Tools: {{mcp_tools}} Observations: {{mcp_observations}}');

INSERT INTO ce_prompt_template (intent_code, state_code, response_type, system_prompt, user_prompt, temperature)
VALUES
  ('LOAN_APPLICATION', 'ELIGIBILITY_GATE', 'TEXT', 'Be brief.', 'Say: Please provide [[${missing_fields | list}]].', 0.2),
  ('LOAN_APPLICATION', 'CONFIRMATION', 'TEXT', 'Be brief.',
   'Say: #{inputParams.correction_applied == true ? ''Updated. '' : ''''}Please confirm: ' ||
   'customerId {{context.customerId}}, requestedAmount {{context.requestedAmount}}, ' ||
   'tenureMonths {{context.tenureMonths}}. Proceed?', 0),
  ('LOAN_APPLICATION', 'COMPLETED', 'TEXT', 'Be brief.', 'Say: [${context.mcp.finalAnswer}]', 0);

INSERT INTO ce_response (intent_code, state_code, output_format, response_type, exact_text)
VALUES
  ('GREETING', 'IDLE', 'TEXT', 'EXACT', 'Hi, how can I help you today?'),
  ('LOAN_APPLICATION', 'ELIGIBILITY_GATE', 'TEXT', 'DERIVED', NULL),
  ('LOAN_APPLICATION', 'CONFIRMATION', 'TEXT', 'DERIVED', NULL),
  ('LOAN_APPLICATION', 'PROCESS_APPLICATION', 'TEXT', 'EXACT', 'Processing.'),
  ('LOAN_APPLICATION', 'COMPLETED', 'TEXT', 'DERIVED', NULL);
