/** `npm run mutants -- [--seed TEXT] [--count N] [--list]`. Exits with 1 if a figure is under its floor. */
import { parseArgs } from 'node:util';
import { ratesOf, tryMutants, type Verdict } from './trial.ts';

/** The rates mean little unless enough mutants change behaviour. */
const FLOORS = { changed: 200, byCheck: 0.8, withTests: 0.98 };

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    count: { type: 'string', default: 'Infinity' },
    list: { type: 'boolean', default: false },
  },
});
const verdicts = await tryMutants(values.seed, Number(values.count));

function figures(some: Verdict[]): object {
  const { changed, byCheck, withTests } = ratesOf(some);
  const percent = (rate: number): number => Math.round(rate * 1000) / 10;
  return { mutants: some.length, changed, 'check %': percent(byCheck), 'with test %': percent(withTests) };
}

const operators = [...new Set(verdicts.map(({ operator }) => operator))].sort();
console.table({
  ...Object.fromEntries(
    operators.map((name) => [name, figures(verdicts.filter(({ operator }) => operator === name))]),
  ),
  'all that still run': figures(verdicts.filter(({ runs }) => runs)),
  all: figures(verdicts),
});
for (const { pack, operator, path, value, changed, findings, caught } of verdicts) {
  const error = findings.find(({ severity }) => severity === 'error');
  const label = changed
    ? !caught
      ? 'missed'
      : findings.length === 0 && values.list && 'tests only'
    : error && `${error.code}, but no change was seen`;
  if (label)
    console.log(
      `${label}: ${pack}, ${operator}, ${path.join('.')} ${JSON.stringify(value)?.slice(0, 80) ?? ''}`,
    );
}

const { changed, byCheck, withTests } = ratesOf(verdicts);
const shortfalls = [
  changed < FLOORS.changed && `Fewer than ${FLOORS.changed} mutants changed behaviour. Raise --count.`,
  byCheck < FLOORS.byCheck && `check caught under ${FLOORS.byCheck * 100}% of them.`,
  withTests < FLOORS.withTests && `check and test caught under ${FLOORS.withTests * 100}% of them.`,
].filter(Boolean);
for (const shortfall of shortfalls) console.error(shortfall);
if (shortfalls.length > 0) process.exitCode = 1;
