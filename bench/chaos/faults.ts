import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer } from '../../seeds/example-service.ts';
import type { Random } from './random.ts';
import type { Disturb } from './scenario.ts';

export const TOOL_TIMEOUT_MS = 3000;
/** As many as the default retry policy makes, so that the user is offered a retry. */
const OUTAGE_CALLS = 4;

/** Out of 100 calls. */
const READS = { none: 90, slow: 4, failing: 3, throttled: 1, outage: 1, silent: 1 };
const WRITES = {
  none: 68,
  slow: 8,
  failing: 4,
  throttled: 3,
  outage: 2,
  silent: 2,
  'silent after commit': 6,
  'failing after commit': 4,
  'commit after the timeout': 3,
};

type Fault = keyof typeof WRITES;

const FAILURE: Answer = { status: 503, body: { error: 'Out of order.' } };
const never = () => new Promise<never>(() => {});

/** Makes the service misbehave. A user's nth call meets the same fault in every run with that seed. */
export class Faults {
  readonly counts: Partial<Record<Fault, number>> = {};
  private readonly accounts = new Map<number, { random: Random; outage: number; delayed: number }>();

  constructor(private readonly random: Random) {}

  /** Whether the service holds a call of this user's that it has yet to carry out. */
  isWorkingFor(user: number): boolean {
    return Boolean(this.accounts.get(user)?.delayed);
  }

  readonly disturb: Disturb = async ({ user, writes }, serve) => {
    const account = this.accounts.get(user) ?? { random: this.random.stream(user), outage: 0, delayed: 0 };
    this.accounts.set(user, account);
    const after = async (ms: number) => {
      account.delayed++;
      await sleep(ms);
      account.delayed--;
      return serve();
    };
    if (account.outage > 0) {
      account.outage--;
      return FAILURE;
    }
    const fault: Fault = writes ? account.random.weighted(WRITES) : account.random.weighted(READS);
    this.counts[fault] = (this.counts[fault] ?? 0) + 1;
    switch (fault) {
      case 'none':
        return serve();
      case 'slow':
        return after(account.random.between(200, 2000));
      case 'commit after the timeout':
        return after(TOOL_TIMEOUT_MS + account.random.between(200, 2000));
      case 'throttled':
        return { ...FAILURE, status: 429, headers: { 'retry-after': '1' } };
      case 'outage':
        account.outage = OUTAGE_CALLS - 1;
        return FAILURE;
      case 'failing':
        return FAILURE;
      case 'failing after commit':
        serve();
        return FAILURE;
      case 'silent after commit':
        serve();
        return never();
      case 'silent':
        return never();
    }
  };
}
