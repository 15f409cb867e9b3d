import { appendFile, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, it, onTestFinished } from 'vitest';
import { startCards } from '../../seeds/block-card/service.ts';
import { startLimits } from '../../seeds/card-limit/service.ts';
import { startBank } from '../../seeds/loan/bank.ts';
import { startAppointments } from '../../seeds/reschedule/service.ts';

let file: string;
beforeEach(async () => {
  const folder = await mkdtemp(join(tmpdir(), 'turnkeep-service-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  file = join(folder, 'data');
});

/** Starts the service on the file, and gives the function that calls it. */
async function open(start) {
  const service = await start({ file });
  onTestFinished(service.close);
  return async (route: string, body?: object, key = 'key'): Promise<any> => {
    const [method, path] = route.split(' ');
    const headers = body && { 'content-type': 'application/json', 'idempotency-key': key };
    return await (await fetch(service.url + path, { method, headers, body: JSON.stringify(body) })).json();
  };
}

it.each([
  ['cards', startCards, 'POST /cards/card-0002/block', {}, 'GET /customers/1234/cards'],
  ['limits', startLimits, 'PUT /customers/1234/limit', { limit: 70 }, 'GET /customers/1234/limit'],
  [
    'appointments',
    startAppointments,
    'PATCH /appointments/appt-3',
    { slot: '2031-03-03T13:00' },
    'GET /customers/1234/appointments',
  ],
])(
  'keeps the %s and their keys, for a later start and for a copy that runs already',
  async (_, start, write, body, read) => {
    const [first, beside] = [await open(start), await open(start)];
    const before = await first(read);
    const answer = await first(write, body);
    const after = await first(read);
    expect(after).not.toEqual(before);

    for (const call of [beside, await open(start)]) {
      expect(await call(read)).toEqual(after);
      expect(await call(write, body)).toEqual(answer);
    }
  },
);

it("keeps the bank's applications around a line that a full disk cut short", async () => {
  const loan = { customerId: '1234', requestedAmount: 5000, tenureMonths: 12 };
  const submit = async (key: string) =>
    (await (await open(startBank))('POST /applications', loan, key)).applicationId;
  await submit('a');
  await appendFile(file, '["b",{"applicationId":"AP');

  expect([await submit('c'), await submit('a'), await submit('d')]).toEqual([
    'APP-90818',
    'APP-90817',
    'APP-90819',
  ]);
});
