/** `npm run bench:lines`: the size of the example flows. Exits with 1 if one is too long or too wide. */
import { readFileSync } from 'node:fs';

const [MOST_LINES, MOST_COLUMNS] = [59, 100];

const sizes = ['block-card', 'payee-transfer', 'reschedule'].map((pack) => {
  const lines = readFileSync(`seeds/${pack}/flow.yaml`, 'utf8').trimEnd().split('\n');
  return { pack, lines: lines.length, columns: Math.max(...lines.map(({ length }) => length)) };
});
console.table(sizes);
for (const { pack, lines, columns } of sizes) {
  if (lines <= MOST_LINES && columns <= MOST_COLUMNS) continue;
  console.error(`${pack} does not fit in ${MOST_LINES} lines of ${MOST_COLUMNS} columns.`);
  process.exitCode = 1;
}
