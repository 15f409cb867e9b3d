import type { Mismatch } from './expectations.ts';
import type { Path, Suite } from './read-tests.ts';
import { describeTurn } from './turn-kinds.ts';

export interface TestFailure extends Omit<Mismatch, 'path'> {
  /** `file:line`. */
  place: string;
  /** Such as `calls.0.args.amount`, or empty where the message is about the whole turn. */
  subject: string;
}

export interface TestResult {
  file: string;
  name: string;
  status: 'passed' | 'failed' | 'skipped';
  /** The turn at which it failed. Later turns are not run. */
  turn?: string;
  failures: TestFailure[];
  /** Why it was skipped, or what of it was not checked. */
  notes: string[];
  durationMs: number;
}

export type Verdict = Omit<TestResult, 'file' | 'name' | 'durationMs'>;

export function failedAt(suite: Suite, base: Path, mismatches: Mismatch[]): Verdict {
  const failures = mismatches.map(({ path, ...rest }) => ({
    ...rest,
    place: suite.placeOf([...base, ...path]),
    subject: path.join('.'),
  }));
  return { status: 'failed', failures, notes: [] };
}

export function failedInTurn(suite: Suite, test: number, turn: number, mismatches: Mismatch[]): Verdict {
  return {
    ...failedAt(suite, ['tests', test, 'turns', turn], mismatches),
    turn: `turn ${turn + 1}, ${describeTurn(suite.tests[test]!.turns[turn]!)}`,
  };
}

/** Runs the tests one after another, or with `bail` up to the first that fails. */
export async function eachTest(
  suites: Suite[],
  run: (suite: Suite, index: number) => Promise<Verdict>,
  bail = false,
): Promise<TestResult[]> {
  const results: TestResult[] = [];
  for (const suite of suites) {
    for (const [index, { name }] of suite.tests.entries()) {
      const began = performance.now();
      const verdict = await run(suite, index);
      results.push({ file: suite.file, name, ...verdict, durationMs: performance.now() - began });
      if (bail && verdict.status === 'failed') return results;
    }
  }
  return results;
}
