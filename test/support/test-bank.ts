import type { ServiceOptions } from '../../seeds/example-service.ts';
import { startBank } from '../../seeds/loan/bank.ts';

type Intercept = NonNullable<ServiceOptions['intercept']>;

export const STEPS = ['credit-rating', 'fraud', 'debt', 'applications'];

/** The example bank, with faults that a test can queue for one of its steps. */
export async function startTestBank() {
  let faults: { step: string; intercept: Intercept }[] = [];
  const bank = await startBank({
    async intercept(call, serve) {
      const index = faults.findIndex(({ step }) => call.path.endsWith(step));
      return index === -1 ? serve() : await faults.splice(index, 1)[0]!.intercept(call, serve);
    },
  });
  return {
    url: bank.url,
    calls: bank.calls,
    applications: bank.applications,
    close: () => bank.close(),
    steps: () => bank.calls.map(({ path }) => path.split('/').at(-1)),
    fail(step: string, status: number, times: number, headers?: Record<string, string>) {
      const intercept = async () => ({ status, body: { error: 'out of order' }, headers });
      faults.push(...Array.from({ length: times }, () => ({ step, intercept })));
    },
    /** Leaves the next call unanswered until `release`. One that is never released is never served. */
    hold(step: string, when: 'before serving' | 'after serving' = 'before serving') {
      let release!: () => void;
      const released = new Promise<void>((resolve) => (release = resolve));
      const reached = new Promise<void>((arrive) => {
        const intercept: Intercept = async (_call, serve) => {
          const served = when === 'after serving' ? serve() : undefined;
          arrive();
          await released;
          return served ?? serve();
        };
        faults.push({ step, intercept });
      });
      return { reached, release };
    },
    mend: () => void (faults = []),
    forget() {
      faults = [];
      bank.calls.length = 0;
      bank.applications.length = 0;
    },
  };
}
