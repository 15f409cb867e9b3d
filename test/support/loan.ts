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
