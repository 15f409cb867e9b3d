import { beginRun } from '../run/flow-runs.ts';
import type { JsonObject } from '../../data/json.ts';
import { Pass } from '../turn/pass.ts';
import type { StartStep } from '../contract/plan.ts';
import { runRules } from '../rules/run-rules.ts';
import { storeValues } from '../run/slots.ts';
import type { Turn } from '../turn/turn.ts';
import type { Doubt } from '../../language/index.ts';
import { templateScope } from '../convengine/view.ts';
import type { Ending } from './ending.ts';

/** The new run gets the values named and nothing else: no part of the message, and no "yes". */
export async function startFlow(turn: Turn, { intent, values }: StartStep): Promise<Ending> {
  const scope = templateScope(turn);
  const given = values.map(([slot, value]) => [slot, value.evaluate(scope) ?? null] as const);
  const { sensitive } = turn.run;
  turn.audit('FLOW_HANDED_OVER', { to: intent });
  turn.pass = new Pass('');
  turn.pass.understanding.understood = true;
  const state = turn.active.classifiers.find((row) => row.intent === intent)?.state ?? 'IDLE';
  beginRun(turn, { intent, state }).sensitive = sensitive;
  await runRules(turn, 'POST_AGENT_INTENT');

  const accepted: JsonObject = {};
  const doubts: Doubt[] = [];
  for (const [name, value] of given.filter(([, one]) => one !== null)) {
    const verdict = turn.plan?.choosing.has(name)
      ? { ok: true as const, value }
      : turn.form?.slot(name)?.accept(value);
    if (verdict?.ok) accepted[name] = verdict.value;
    else if (verdict) doubts.push({ kind: 'invalid', slot: name, text: '', need: verdict.need });
  }
  await storeValues(turn, accepted, doubts);
  return { kind: 'handedOver' };
}
