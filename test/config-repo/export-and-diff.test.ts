import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { diffRows } from '../../src/config-repo/rows/diff-rows.ts';
import { rowsAsYaml } from '../../src/config-repo/rows/export-rows.ts';
import { loadPacks } from '../../src/config-repo/packs/load-packs.ts';
import { parseRows } from '../../src/config-repo/rows/parse-rows.ts';

const rows = parseRows((await loadPacks(['seeds'])).rows);
const file = join(mkdtempSync(join(tmpdir(), 'export-')), 'pack.yaml');

async function reloaded(given) {
  writeFileSync(file, rowsAsYaml(given));
  return parseRows((await loadPacks([file])).rows);
}

it('exports every example so that it loads back unchanged', async () => {
  expect(await reloaded(rows)).toEqual(rows);
});

it('keeps any text through an export', async () => {
  const piece = fc.constantFrom(
    '\n',
    ' ',
    '\t',
    'no',
    '007',
    '#',
    ': ',
    '"',
    "'",
    '\\',
    '- ',
    'é',
    '{{x}}',
    'null',
  );
  const texts = fc.array(
    fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join('')),
    { minLength: 1 },
  );
  await fc.assert(
    fc.asyncProperty(texts, async (list) => {
      const given = parseRows({
        ce_response: list.map((exact_text, at) => ({
          response_id: at + 1,
          intent_code: 'A',
          state_code: 'B',
          exact_text,
        })),
      });
      expect(await reloaded(given)).toEqual(given);
    }),
    { seed: 7, numRuns: 200 },
  );
});

const responses = (...list: [string, string][]) =>
  parseRows({
    ce_response: list.map(([state_code, exact_text], at) => ({
      response_id: at + 1,
      intent_code: 'A',
      state_code,
      exact_text,
    })),
  });

it('shows what changed, and not the rows that were only renumbered', () => {
  const before = responses(['ONE', 'a'], ['TWO', 'b'], ['THREE', 'c']);
  expect(diffRows(before, responses(['NEW', 'n'], ['ONE', 'a'], ['TWO', 'B']))).toEqual([
    '- ce_response 3 A THREE',
    '    exact_text: "c"',
    '+ ce_response 1 A NEW',
    '    exact_text: "n"',
    '~ ce_response 3 A TWO',
    '    exact_text: "b" -> "B"',
  ]);
  expect(diffRows(rows, structuredClone(rows))).toEqual([]);
});

it('shows a change of order', () => {
  expect(diffRows(responses(['ONE', 'a'], ['ONE', 'b']), responses(['ONE', 'b'], ['ONE', 'a']))).toEqual([
    '~ ce_response has its rows in another order, which decides ties',
  ]);
});
