export const [CREDIT, FRAUD, DEBT, SUBMIT] = [
  'loan.credit.rating.check',
  'loan.credit.fraud.check',
  'loan.debt.credit.summary',
  'loan.application.submit',
];

export const APPROVING = {
  [CREDIT]: { creditRating: 782 },
  [FRAUD]: { flagged: false },
  [DEBT]: { dti: 0.31, availableCredit: 220000 },
  [SUBMIT]: { applicationId: 'APP-90817', status: 'SUBMITTED' },
};

export const TO_CONFIRMATION = ['I need a loan', 'customer id 1234, 35000, 24 months'];

/** The loan with the model planner and DERIVED responses. */
export const PLANNER_VARIANT = [
  'seeds/loan/intents.yaml',
  'seeds/loan/states.yaml',
  'seeds/loan/tools.yaml',
  'test/packs/loan-planner',
];

/** A model that does as the variant's prompts say. */
export function obedientModel(purpose, prompt) {
  if (purpose !== 'plan') return prompt.split('Say: ')[1];
  const observations = prompt.split('Observations: ')[1];
  const next = [CREDIT, FRAUD, DEBT, SUBMIT].find((code) => !observations.includes(code));
  if (next) return { action: 'CALL_TOOL', tool_code: next, args: '{}', answer: null };
  return {
    action: 'ANSWER',
    tool_code: null,
    args: null,
    answer: `Submitted as ${/APP-\d+/.exec(observations)}.`,
  };
}
