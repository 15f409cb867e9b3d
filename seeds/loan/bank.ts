/** An example bank: a real HTTP service with a small customer table. It honours `Idempotency-Key`. */
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import Fastify, { type FastifyReply, type FastifyRequest } from 'fastify';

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

export interface BankCall {
  method: string;
  path: string;
  idempotencyKey: string | undefined;
  body: unknown;
}

export interface Answer {
  status: number;
  body: unknown;
  headers?: Record<string, string>;
}

export interface BankOptions {
  port?: number;
  /** Keeps the applications across restarts. */
  file?: string;
  /** By id, in place of the example customers. */
  customers?: Map<string, Customer>;
  /** False makes a new application of every request, whatever its `Idempotency-Key`. */
  honoursKeys?: boolean;
  /** Stands between each request and its answer, to make the bank slow or faulty. */
  intercept?(call: BankCall, serve: () => Answer): Answer | Promise<Answer>;
}

export interface Bank {
  url: string;
  calls: BankCall[];
  applications: Application[];
  close(this: void): Promise<void>;
}

export async function startBank({
  port = 0,
  file,
  customers = CUSTOMERS,
  honoursKeys = true,
  intercept = (_call, serve) => serve(),
}: BankOptions = {}): Promise<Bank> {
  const calls: BankCall[] = [];
  const lines = file && existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
  const byKey = new Map(lines.map((line) => JSON.parse(line) as [string, Application]));
  const applications = [...byKey.values()];

  const submit = (given: Omit<Application, 'applicationId'>, key: string = crypto.randomUUID()): Answer => {
    const { customerId, requestedAmount, tenureMonths } = given;
    if (!customers.has(customerId) || !(requestedAmount > 0) || !(tenureMonths > 0)) {
      return {
        status: 422,
        body: { error: 'A known customerId, a requestedAmount and tenureMonths are needed.' },
      };
    }
    if (!byKey.has(key)) {
      const applicationId = `APP-${FIRST_APPLICATION + applications.length}`;
      const application = { applicationId, customerId, requestedAmount, tenureMonths };
      if (file) appendFileSync(file, `${JSON.stringify([key, application])}\n`);
      byKey.set(key, application);
      applications.push(application);
    }
    return { status: 201, body: { applicationId: byKey.get(key)!.applicationId, status: 'SUBMITTED' } };
  };

  const answer = async (
    request: FastifyRequest,
    reply: FastifyReply,
    serve: (call: BankCall) => Answer,
  ): Promise<unknown> => {
    const idempotencyKey = request.headers['idempotency-key'] as string | undefined;
    const call = { method: request.method, path: request.url, idempotencyKey, body: request.body };
    calls.push(call);
    const { status, body, headers = {} } = await intercept(call, () => serve(call));
    return await reply.code(status).headers(headers).send(body);
  };

  const app = Fastify({ forceCloseConnections: true });
  for (const [report, fields] of Object.entries(REPORTS)) {
    app.get<{ Params: { id: string } }>(`/customers/:id/${report}`, (request, reply) =>
      answer(request, reply, () => {
        const customer = customers.get(request.params.id);
        if (!customer) return { status: 404, body: { error: 'No such customer.' } };
        return { status: 200, body: Object.fromEntries(fields.map((field) => [field, customer[field]])) };
      }),
    );
  }
  app.post<{ Body: Application }>('/applications', (request, reply) =>
    answer(request, reply, ({ idempotencyKey }) =>
      submit(request.body, honoursKeys ? idempotencyKey : undefined),
    ),
  );
  const url = await app.listen({ host: '127.0.0.1', port });
  return { url, calls, applications, close: () => app.close() };
}
