/** An example bank: a real HTTP service with a small customer table. It honours `Idempotency-Key`. */
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import {
  ok,
  refusal,
  serve,
  type Answer,
  type Routes,
  type Service,
  type ServiceOptions,
} from '../example-service.ts';

export interface Customer {
  creditRating: number;
  flagged: boolean;
  dti: number;
  availableCredit: number;
}

const CUSTOMERS = new Map<string, Customer>([
  ['1234', { creditRating: 782, flagged: false, dti: 0.31, availableCredit: 220_000 }],
  ['5678', { creditRating: 810, flagged: false, dti: 0.22, availableCredit: 9_000_000 }],
  ['2001', { creditRating: 750, flagged: false, dti: 0.3, availableCredit: 220_000 }],
  ['2002', { creditRating: 790, flagged: true, dti: 0.3, availableCredit: 220_000 }],
  ['2003', { creditRating: 790, flagged: false, dti: 0.72, availableCredit: 220_000 }],
  ['2004', { creditRating: 790, flagged: false, dti: 0.3, availableCredit: 100 }],
]);
const REPORTS = {
  'credit-rating': ['creditRating'],
  fraud: ['flagged'],
  debt: ['dti', 'availableCredit'],
} as const;
const FIRST_APPLICATION = 90817;

export interface Application {
  applicationId: string;
  customerId: string;
  requestedAmount: number;
  tenureMonths: number;
}

export interface BankOptions extends ServiceOptions {
  /** By id, in place of the example customers. */
  customers?: Map<string, Customer>;
}

export interface Bank extends Service {
  applications: Application[];
}

export async function startBank({
  file,
  customers = CUSTOMERS,
  deduplicates = true,
  ...options
}: BankOptions = {}): Promise<Bank> {
  const text = file && existsSync(file) ? readFileSync(file, 'utf8') : '';
  // A line that a full disk cut short was never answered. Each begins with a line break, so it spoils no other.
  const lines = text.split('\n').filter((line) => line.endsWith('}]'));
  const byKey = new Map(lines.map((line) => JSON.parse(line) as [string, Application]));
  const applications = [...byKey.values()];

  const submit = (given: Omit<Application, 'applicationId'>, key: string = crypto.randomUUID()): Answer => {
    const { customerId, requestedAmount, tenureMonths } = given;
    if (!customers.has(customerId) || !(requestedAmount > 0) || !(tenureMonths > 0)) {
      return refusal(422, 'A known customerId, a requestedAmount and tenureMonths are needed.');
    }
    if (!byKey.has(key)) {
      const applicationId = `APP-${FIRST_APPLICATION + applications.length}`;
      const application = { applicationId, customerId, requestedAmount, tenureMonths };
      if (file) appendFileSync(file, `\n${JSON.stringify([key, application])}\n`);
      byKey.set(key, application);
      applications.push(application);
    }
    return { status: 201, body: { applicationId: byKey.get(key)!.applicationId, status: 'SUBMITTED' } };
  };

  const routes: Routes = {
    'POST /applications': (_given, { body, idempotencyKey }) =>
      submit(body as Application, deduplicates ? idempotencyKey : undefined),
  };
  for (const [report, fields] of Object.entries(REPORTS)) {
    routes[`GET /customers/:id/${report}`] = ({ id = '' }) => {
      const customer = customers.get(id);
      if (!customer) return refusal(404, 'No such customer.');
      return ok(Object.fromEntries(fields.map((field) => [field, customer[field]])));
    };
  }
  // The bank keeps the keys itself, so that they outlast a restart.
  return { ...(await serve(routes, { ...options, deduplicates: false })), applications };
}
