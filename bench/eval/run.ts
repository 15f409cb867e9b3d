import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { program } from 'commander';
import type { z } from 'zod';
import { readText } from '../../src/config-repo/packs/pack-files.ts';
import { parseShape } from '../../src/config-repo/shape.ts';
import { isObject, parseJson } from '../../src/data/json.ts';
import { answerFigures, answerShape } from './answers.ts';
import { confirmationFigures, confirmationShape } from './confirmations.ts';
import { isMet, missesOf, shareIn, type Figure, type Half } from './figures.ts';
import { unrelatedFigures, unrelatedShape } from './unrelated.ts';

interface Line {
  place: string;
  value: unknown;
}

function linesOf(path: string): Line[][] {
  if (statSync(path).isDirectory()) {
    const names = readdirSync(path, { recursive: true, encoding: 'utf8' }).filter((name) =>
      name.endsWith('.jsonl'),
    );
    return names.sort().flatMap((name) => linesOf(join(path, name)));
  }
  const lines = readText(path).split('\n');
  return [
    lines.flatMap((line, index) =>
      line.trim() ? [{ place: `${path}:${index + 1}`, value: parseJson(line) }] : [],
    ),
  ];
}

async function figuresOf(paths: string[]): Promise<Figure[]> {
  const files = paths.flatMap(linesOf);
  /** The lines of the files whose first line has this field. */
  const having = <Shape extends z.ZodType>(field: string, shape: Shape): z.output<Shape>[] =>
    files
      .filter(([first]) => isObject(first?.value) && field in first.value)
      .flatMap((lines) => lines.map(({ place, value }) => parseShape(shape, value, place)));
  const figures = [
    ...(await unrelatedFigures(having('intent', unrelatedShape))),
    ...(await confirmationFigures(having('shown', confirmationShape))),
    ...(await answerFigures(having('slots', answerShape))),
  ].filter(({ among }) => among.length > 0);
  if (figures.length === 0)
    throw new Error(
      'No file has lines with "intent", "shown" or "slots". See docs/reference/measurements.md.',
    );
  return figures;
}

function cell(figure: Figure, half: Half): string {
  const { count, of } = shareIn(figure, half);
  return (of > 0 ? `${count}/${of} ${((100 * count) / of).toFixed(1).padStart(5)}%` : '').padStart(19);
}

function targetOf(figure: Figure): string {
  const { target } = figure;
  if (!target || ('atMost' in target && target.atMost === 1)) return '';
  const bound = 'atLeast' in target ? `at least ${target.atLeast * 100}%` : `at most ${target.atMost * 100}%`;
  return `${bound}, ${isMet(figure) ? 'met' : 'MISSED'}`;
}

async function evaluate(
  paths: string[],
  { json, misses }: { json?: boolean; misses?: boolean },
): Promise<void> {
  const figures = await figuresOf(paths);
  if (!figures.every(isMet)) process.exitCode = 1;
  const paying = figures.filter(({ measure }) => /confirm a payment|thank_you/.test(measure));
  const listed = (figure: Figure) =>
    missesOf(figure).filter(({ half }) => paying.includes(figure) || (misses && half === 'development'));
  if (json) {
    const rows = figures.map((figure) => ({
      measure: figure.measure,
      development: shareIn(figure, 'development'),
      heldOut: shareIn(figure, 'heldOut'),
      met: isMet(figure),
      listed: listed(figure).map(({ text, outcome }) => ({ text, outcome })),
    }));
    return console.log(JSON.stringify(rows, null, 2));
  }
  console.log(`${''.padEnd(50)}${'Development'.padStart(19)}${'Held out'.padStart(19)}  Target`);
  for (const figure of figures)
    console.log(
      `${figure.measure.padEnd(50)}${cell(figure, 'development')}${cell(figure, 'heldOut')}  ${targetOf(figure)}`.trimEnd(),
    );
  for (const figure of figures.filter((one) => listed(one).length > 0)) {
    console.log(`\n${figure.measure}${paying.includes(figure) ? '' : ', misses'}:`);
    for (const { text, outcome } of listed(figure)) console.log(`  ${JSON.stringify(text)}  ${outcome}`);
  }
}

await program
  .name('npm run eval --')
  .argument('<path...>', 'files of JSON lines, or folders of them')
  .option('--misses', "list the development half's misses")
  .option('--json', 'print JSON')
  .action((paths: string[], options: { json?: boolean; misses?: boolean }) =>
    evaluate(paths, options).catch((error: Error) => program.error(error.message)),
  )
  .parseAsync();
