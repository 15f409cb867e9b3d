import { program } from 'commander';
import { z } from 'zod';
import { readText } from '../../src/config-repo/packs/pack-files.ts';
import { parseShape } from '../../src/config-repo/shape.ts';
import { parseJson } from '../../src/data/json.ts';
import { figuresOf, judge } from './confirmations.ts';

const values = z.record(z.string(), z.coerce.string());
const example = z.object({
  service: z.string().default(''),
  prompt: z.string(),
  shown: values,
  reply: z.string(),
  label: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(['affirm', 'affirm_and_ask', 'edit'])),
  changes: values.default({}),
});

async function evaluate(file: string, { json }: { json?: boolean }): Promise<void> {
  const examples = readText(file)
    .split('\n')
    .flatMap((line, index) =>
      line.trim() ? [parseShape(example, parseJson(line), `${file}:${index + 1}`)] : [],
    );
  const judged = await judge(examples);
  const figures = figuresOf(judged);
  const misread = judged.filter(
    ({ label, proceeded, decided, exact }) => label === 'edit' && (proceeded || (decided && !exact)),
  );
  if (json) return console.log(JSON.stringify({ figures, misread }, null, 2));
  for (const { measure, count, of } of figures) {
    console.log(
      `${measure.padEnd(50)}${`${count}/${of}`.padStart(11)}  ${of > 0 ? `${((100 * count) / of).toFixed(1)}%` : ''}`,
    );
  }
  for (const { reply, changes, proceeded, after } of misread) {
    console.log(
      `\n"${reply}"\n  labelled: ${JSON.stringify(changes)}\n  engine:   ${proceeded ? 'proceeded' : JSON.stringify(after)}`,
    );
  }
}

await program
  .name('npm run eval --')
  .argument('<file>', 'JSON lines of {service, prompt, shown, reply, label, changes}')
  .option('--json', 'print JSON')
  .action((file: string, options: { json?: boolean }) =>
    evaluate(file, options).catch((error: Error) => program.error(error.message)),
  )
  .parseAsync();
