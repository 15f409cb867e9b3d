import { describeFault } from '../calls/call-result.ts';
import { callOnce } from '../calls/calls.ts';
import type { Container } from '../contract/config.ts';
import { member } from '../../expressions/scope.ts';
import { withSlots } from '../plans/bind-arguments.ts';
import type { Call } from '../contract/state.ts';
import type { Step } from '../turn/step.ts';
import { taskCall } from '../calls/task-call.ts';
import { transform } from '../turn/transformers.ts';
import type { Turn } from '../turn/turn.ts';

export const addContainerData: Step = { name: 'AddContainerDataStep', run: fetchContainers };

/** Fetches the data of the most specific `ce_container_config` scope, once and side by side. A failed row is left out. */
export async function fetchContainers(turn: Turn): Promise<void> {
  const [first] = turn.config.containers.inForce(turn.run);
  if (!first || turn.pass.fetchedFor === `${first.intent}/${first.state}`) return;
  turn.pass.fetchedFor = `${first.intent}/${first.state}`;
  const rows = turn.config.containers.at(first.intent, first.state);
  const results = await Promise.all(rows.map((row) => callOnce(turn, callFor(turn, row))));
  for (const [index, { ids, inputParam }] of rows.entries()) {
    const result = results[index]!;
    if (result.kind !== 'succeeded') {
      turn.audit('CONTAINER_DATA_FAILED', { ...ids, inputParam, error: describeFault(result) });
      continue;
    }
    turn.audit('CONTAINER_DATA_EXECUTED', { ...ids, inputParam, response: result.result });
    const { containerTransformers } = turn.host.extensions;
    turn.pass.containerData[inputParam] = await transform(turn, containerTransformers, result.result);
  }
  turn.audit('CONTAINER_DATA_ATTACHED', { keys: Object.keys(turn.pass.containerData) });
}

/** The input is the slot of that name, else the message. A caller's `inputParams` cannot replace it. */
function callFor(turn: Turn, { id, ids, inputParam, source }: Container): Call {
  const { run, pass } = turn;
  const input =
    member({ ...run.slots, ...pass.understanding.values }, inputParam) ??
    pass.signals.standalone_query ??
    pass.text;
  const step = `container:${id}`;
  if (source.kind === 'task') return taskCall(turn, source.name, { step }, { ...ids, [inputParam]: input });
  const tool = turn.config.toolByCode.get(source.name);
  const args = tool ? withSlots(turn, tool, { [inputParam]: input }, false) : {};
  return { kind: 'tool', name: tool?.code ?? source.name, step, args, uses: [] };
}
