/** Puts answers to a form's questions through the real engine, with no model, and says yes to one check. */
import { z } from 'zod';
import type { JsonObject } from '../../src/data/json.ts';
import { InMemoryConversation, type Config } from '../../src/engine/index.ts';
import { figure, halfOf, type Case, type Figure } from './figures.ts';
import { configOfPack } from './flow-config.ts';

export const answerShape = z.object({
  kind: z.enum(['answer', 'opening', 'aside']),
  source: z.string().default(''),
  task: z.string().default(''),
  today: z.iso.date(),
  slots: z.record(z.string(), z.record(z.string(), z.unknown())),
  prompt: z.string().nullish(),
  reply: z.string(),
  asked: z.array(z.string()).default([]),
  values: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
});
type Answer = z.output<typeof answerShape>;

interface Judged extends Case {
  kind: Answer['kind'];
  atOnce: boolean;
  afterCheck: boolean;
  /** A value other than the labelled ones was stored with no check. */
  wrong: boolean;
  /** The asked slot got a value, at once or only after the check. */
  stored: boolean;
  offered: boolean;
}

/** A flow that collects the slots asked for and then the rest. It has no description, and so no words of its own. */
function flowFor({ kind, slots, asked }: Answer): object {
  const specs = (names: string[]): object => Object.fromEntries(names.map((name) => [name, slots[name]]));
  const rest = Object.keys(slots).filter((name) => !asked.includes(name));
  const steps = [
    asked.length > 0 && { collect: specs(asked), ask: '{{inputParams.prompt}}' },
    rest.length > 0 && { collect: specs(rest), ask: 'And then?' },
    { confirm: 'Proceed?' },
  ].filter(Boolean);
  return {
    turnkeep: { 'input-params': ['prompt'] },
    flows: { FORM: { match: kind === 'opening' ? '.' : '^###$', steps } },
  };
}

/** Case and a closing mark do not count, and "Phoenix" counts for "Phoenix, AZ". */
function isSame(labelled: unknown, stored: unknown): boolean {
  const [wanted, given] = [labelled, stored].map((value) =>
    String(value)
      .toLowerCase()
      .replace(/[.!?]+$/, ''),
  );
  return wanted === given || wanted!.split(',')[0] === given;
}

async function judge(answer: Answer, config: Config, half: Case['half']): Promise<Judged> {
  const { kind, today, prompt, reply, asked, values } = answer;
  const conversation = new InMemoryConversation({
    config,
    now: () => Date.parse(today),
    perform: () => ({}),
  });
  const extras = { locale: 'en-US', inputParams: { prompt: prompt ?? `${asked.join(' and ')}?` } };
  if (kind !== 'opening') await conversation.send('###', extras);
  const { expects, payload, log } = await conversation.send(reply, extras);
  const read = log.events.findLast((event) => event.payload.reading)?.payload ?? {};
  const slots = (): JsonObject => structuredClone(conversation.state!.run.slots);
  const first = slots();
  const checked = expects?.kind === 'check' && conversation.state!.run.guesses !== undefined;
  if (checked) await conversation.send('yes');
  const last = slots();
  const isRight = (stored: JsonObject): boolean =>
    Object.keys({ ...values, ...stored }).every(
      (name) => name in values && isSame(values[name], stored[name]),
    );
  return {
    kind,
    half,
    text: reply,
    outcome: `${asked.join()}: ${JSON.stringify(last)} for ${JSON.stringify(values)}${checked ? `, checked: ${read.why} ${read.unread}` : Object.keys(last).length ? '' : `, ${payload.value.slice(0, 50)}`}`,
    atOnce: isRight(first),
    afterCheck: isRight(first) || isRight(last),
    wrong: Object.keys(first).some((name) => !(name in values && isSame(values[name], first[name]))),
    stored: asked.some((name) => name in first),
    offered: asked.some((name) => name in last && !(name in first)),
  };
}

export async function answerFigures(answers: Answer[]): Promise<Figure[]> {
  const configs = new Map<string, Config>();
  const judged: Judged[] = [];
  const tasksOf = (source: string): number =>
    new Set(answers.filter((one) => one.source === source).map(({ task }) => task)).size;
  const tasks = new Map(
    [...new Set(answers.map(({ source }) => source))].map((source) => [source, tasksOf(source)]),
  );
  for (const answer of answers) {
    const pack = flowFor(answer);
    const key = JSON.stringify(pack);
    if (!configs.has(key)) configs.set(key, await configOfPack(pack));
    // A source with only one task is halved by its messages.
    judged.push(
      await judge(
        answer,
        configs.get(key)!,
        halfOf(tasks.get(answer.source)! > 1 ? answer.task : answer.reply),
      ),
    );
  }
  const [replies, openings, remarks] = (['answer', 'opening', 'aside'] as const).map((kind) =>
    judged.filter((one) => one.kind === kind),
  );
  return [
    figure('Answers right at once', replies!, (one) => one.atOnce, { atLeast: 0.65 }),
    figure('Answers right at once or after one check', replies!, (one) => one.afterCheck, { atLeast: 0.85 }),
    figure('Answers with a wrong value stored unchecked', replies!, (one) => one.wrong, { atMost: 0.005 }),
    figure('Openings right at once', openings!, (one) => one.atOnce),
    figure('Openings right at once or after one check', openings!, (one) => one.afterCheck, { atLeast: 0.7 }),
    figure('Openings with a wrong value stored unchecked', openings!, (one) => one.wrong, { atMost: 0.01 }),
    figure('Remarks stored as a last name', remarks!, (one) => one.stored, { atMost: 0.01 }),
    figure('Remarks offered as a last name in a check', remarks!, (one) => one.offered, { atMost: 0.1 }),
  ];
}
