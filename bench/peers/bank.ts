/** The example bank, as the peers call it. */
export interface Loan {
  customerId: string;
  requestedAmount: number;
  tenureMonths: number;
}

/** Each report has its own fields of these. */
export interface Report {
  creditRating: number;
  flagged: boolean;
  dti: number;
  availableCredit: number;
}

const bankUrl = () => process.env.LOAN_API_URL;

export async function report(customerId: string, name: 'credit-rating' | 'fraud' | 'debt'): Promise<Report> {
  return await (await fetch(`${bankUrl()}/customers/${encodeURIComponent(customerId)}/${name}`)).json();
}

export async function submit(loan: Loan, key: string): Promise<{ applicationId: string }> {
  const headers = { 'content-type': 'application/json', 'idempotency-key': key };
  return await (
    await fetch(`${bankUrl()}/applications`, { method: 'POST', headers, body: JSON.stringify(loan) })
  ).json();
}
