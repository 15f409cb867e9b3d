/** `npm run mutants -- [--seed TEXT] [--count N] [--list]` */
import { parseArgs } from 'node:util';
import { ratesOf, tryMutants, type Verdict } from './trial.ts';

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
