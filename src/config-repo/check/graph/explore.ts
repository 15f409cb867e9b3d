/**
 * Builds the state graph by running the real engine: every kind of message, from every place where a conversation can
 * rest, in every way that its conditions and calls can turn out.
 */
import {
  NO_EXTENSIONS,
  supposeTurn,
  UNKNOWN,
  type Config,
  type Extensions,
  type Scoped,
  type Turn,
} from '../../../engine/index.ts';
import { everyStep } from '../../compile/plans.ts';
import { SOME, type View } from './facts.ts';
import { Forks } from './forks.ts';
import { RuleJudge } from './rule-judge.ts';
import { standInFor } from './stand-in.ts';
import { StateGraph, type RowRef } from './state-graph.ts';
import { Trial, type Explored, type Start } from './trial.ts';

/** `tasks` is absent where the packs' code cannot be seen. */
export async function explore(config: Config, tasks = NO_EXTENSIONS.tasks): Promise<Explored> {
  const slots = new Map<string, NonNullable<View['slots']>>();
  for (const { intent, form } of config.schemas.rows) {
    const [own, required] = [slots.get(intent) ?? new Map(), form.missing({})];
    for (const { name } of form.slots)
      if (!own.get(name)?.required) own.set(name, { required: required.includes(name) });
    slots.set(intent, own);
  }
  const found: Explored = { graph: new StateGraph(), judge: new RuleJudge(config), slots };
  const seen = new Set<string>();
  const extensions: Extensions = { ...NO_EXTENSIONS, tasks };
  let trial: Trial;
  const standIn = standInFor(config, (unknown) => trial.holds(unknown));

  const takeTurn = async (start: Start): Promise<Start[]> => {
    const { number, state, sent } = start;
    const message = { id: `${number}`, text: '', seenTurn: number - 1, ...sent };
    const now = sent?.event?.kind === 'timer' ? Number.MAX_SAFE_INTEGER : 0;
    const input = {
      conversationId: SOME,
      nonce: SOME,
      publicUrl: SOME,
      hasModel: true,
      config: standIn,
      number,
      now,
      message,
      state,
    };
    const [forks, next] = [new Forks(seen), [] as Start[]];
    while (forks.next()) {
      trial = new Trial(found, start, forks);
      const turn = await supposeTurn(input, extensions, trial).catch((error: unknown) => trial.fail(error));
      const rest = turn && trial.finish(turn);
      if (rest) next.push(...messagesFor(turn).map((kind) => ({ ...rest, ...kind })));
    }
    return next;
  };
  // Breadth first, so that the first way found to a state is a short one.
  for (const starts of openings(config, found))
    for (const start of starts) starts.push(...(await takeTurn(start)));
  return found;
}

/** A message outside any flow, and each request, with none of its values and with all. */
function openings(
  { classifiers, intents, planners, settings }: Config,
  { judge, slots }: Explored,
): Start[][] {
  const resets = settings['ResetResolvedIntentStep.RESET_INTENT_CODES'];
  const leading = [
    ...classifiers,
    ...judge.rules.map(({ action }) => action),
    ...planners.rows.flatMap(({ plan }) => everyStep(plan?.steps ?? [])),
  ];
  const entered = new Set([...resets, ...leading.flatMap((one) => ('intent' in one ? one.intent : []))]);
  const at = ({ intent, state }: Scoped, by: RowRef): Start => {
    const trail = { intent, state, by, before: undefined };
    return { kind: 'opening', number: 1, state: null, trail, supposed: new Map() };
  };
  const requests = [
    ...classifiers
      .filter(({ intent }) => !resets.includes(intent))
      .map((row) => at(row, { table: 'ce_intent_classifier', id: row.id })),
    // A model can name any intent.
    ...[...intents.keys()]
      .filter((id) => !entered.has(id))
      .map((id) => at({ intent: id, state: 'IDLE' }, { table: 'ce_intent', id })),
  ].map((start) => {
    const required = [...(slots.get(start.trail.intent) ?? [])].filter(([, slot]) => slot.required);
    const inputParams = Object.fromEntries(required.map(([name]) => [name, SOME]));
    return required.length > 0 ? [start, { ...start, sent: { inputParams } }] : [start];
  });
  return [
    ...requests,
    [{ ...at({ intent: UNKNOWN, state: UNKNOWN }, { table: 'ce_intent', id: UNKNOWN }), kind: 'free' }],
  ];
}

/** What can come next, by what the run waits for. */
function messagesFor({ run, awaits, interaction }: Turn): Pick<Start, 'kind' | 'fills' | 'sent'>[] {
  switch (awaits) {
    case 'nothing':
      return interaction.mode === 'FINAL' ? [] : [{ kind: 'free' }];
    case 'slots':
      return [{ kind: 'free', fills: true }, { kind: 'free' }];
    case 'confirmation':
      return [{ kind: 'no' }, { kind: 'yes' }, { kind: 'aside' }];
    case 'change':
      return [{ kind: 'aside' }];
    case 'callback': {
      const wait = run.steps.findLast((record) => record.wait)!.wait!.id;
      return ([{ kind: 'callback', wait, result: SOME }, { kind: 'timer' }] as const).map((event) => ({
        kind: 'event',
        sent: { event },
      }));
    }
    default:
      return [{ kind: 'retry' }, { kind: 'aside' }];
  }
}
