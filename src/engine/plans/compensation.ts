/** Undoing a plan's writes, latest first, when it cannot be finished. */
import { describeCalls } from '../reply/what-stands.ts';
import type { CallStep, Plan } from '../contract/plan.ts';
import { dropUndone, findRecord, finishedWrites } from '../run/records.ts';
import type { Undoing } from '../contract/state.ts';
import type { Turn } from '../turn/turn.ts';
import { callInChain } from './chain-call.ts';
import { faulted, type Ending } from './ending.ts';
import { planCall } from './plan-call.ts';

/** Marks the run for undoing, if it has anything to undo and nothing unknown. The plan then does the rest. */
export function beginUndo(turn: Turn, plan: Plan, reason: Omit<Undoing, 'undone'>): boolean {
  const { run } = turn;
  if (run.stalled?.outcome === 'unknown' || undoable(turn, plan, reason.refused).length === 0) return false;
  run.undoing = { ...reason, undone: [] };
  delete run.stalled;
  turn.audit('COMPENSATION_STARTED');
  return true;
}

/** A compensation that fails stalls the run like any other call, and "try again" goes on from it. */
export async function undoWrites(turn: Turn, plan: Plan, undoing: Undoing): Promise<Ending> {
  const { run } = turn;
  for (const { name, undo } of undoable(turn, plan, undoing.refused).reverse()) {
    const tool = turn.config.toolByCode.get(undo!.tool);
    if (!tool) return faulted('UNKNOWN_TOOL', `The plan names ${undo!.tool}, which is disabled.`);
    const call = { ...planCall(turn, `undo:${name}`, tool, undo!), undoes: true };
    const fault = await callInChain(turn, tool, call, null);
    if (fault?.kind === 'faulted') return { ...fault, progressText: turn.say('undoFailed') };
    undoing.undone.push(...describeCalls(turn, [findRecord(run, name)!.made!]));
    dropUndone(run, [name, call.step]);
  }
  delete run.undoing;
  turn.audit('COMPENSATION_FINISHED', { undone: undoing.undone });
  const done = describeCalls(
    turn,
    finishedWrites(run).filter(({ step }) => step !== undoing.refused),
  );
  const parts = [
    undoing.text,
    turn.say('undone', { undone: undoing.undone }),
    done.length > 0 && turn.say('alreadyDone', { done }),
  ];
  const text = parts.filter(Boolean).join(' ');
  const { state } = undoing;
  return state
    ? { kind: 'stopped', answer: text, state }
    : { kind: 'abandoned', status: 'COMPENSATED', text };
}

function undoable({ run }: Turn, plan: Plan, refused: string | undefined): CallStep[] {
  return plan.calls.filter(
    ({ name, undo }) => undo && name !== refused && findRecord(run, name)?.made?.write,
  );
}
