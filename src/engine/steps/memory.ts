import { callOnce, policyOf } from '../calls/calls.ts';
import { isUnderway } from '../run/flow-runs.ts';
import { addExchange, adoptDigest, digestRequest, transcriptOf } from '../memory/summary.ts';
import { hasHistory } from '../calls/model-call.ts';
import { noteRetelling } from '../masking/notes.ts';
import { ANY } from '../contract/scope-index.ts';
import type { Step } from '../turn/step.ts';
import { taskCall } from '../calls/task-call.ts';
import type { Turn } from '../turn/turn.ts';

const TURNS_RECALLED = 3;
const RECALLED_CHARACTERS = 2000;

/** Finds the earlier turns that best match the message, if an intent that it may lead to has a use for them. */
export const memoryRecall: Step = {
  name: 'MemoryRecallStep',
  async run(turn) {
    if (!turn.settings['convengine.flow.memory.enabled']) return;
    adoptDigest(turn);
    if (!mayNeedMemory(turn)) return;
    const { memory } = turn.state;
    if (hasHistory(turn)) {
      turn.recalled = await turn.host.archive.searchTurns(turn.pass.text, memory.since, TURNS_RECALLED);
    }
    const recall = [await fromStore(turn), transcriptOf(turn.recalled, RECALLED_CHARACTERS)]
      .filter(Boolean)
      .join('\n');
    turn.pass.signals.memory_recall = recall || null;
    noteRetelling(turn, recall);
    if (!recall && !memory.summary) return;
    const recalledTurns = turn.recalled.map((past) => past.turn);
    turn.audit('MEMORY_INJECTED', {
      session_summary: memory.summary,
      recalled_summary: recall,
      recalledTurns,
    });
  },
};

/** Adds the turn to the summary. The model and a pack's memory store get it after the reply has gone. */
export const memory: Step = {
  name: 'MemoryStep',
  async run(turn) {
    const { settings, payload } = turn;
    if (!settings['convengine.flow.memory.enabled'] || !payload?.value || turn.blocked) return;
    addExchange(turn, turn.message.text, payload.value);
    const { summary } = turn.state.memory;
    const used = usesMemory(turn, [turn.run.intent]);
    const digest = used ? await digestRequest(turn, payload.value) : undefined;
    if (digest) turn.afterwards.push(digest);
    const store = policyOf(turn, { kind: 'task', name: 'memory:write' });
    if (store) {
      const { name, args } = taskCall(turn, 'memory:write', { step: 'memory' }, { summary });
      turn.afterwards.push({
        kind: 'task',
        name,
        args,
        safety: 'read',
        timeoutMs: store.timeoutMs,
        retry: store.retry,
      });
    }
    turn.audit('MEMORY_UPDATED', {
      summaryChars: summary.length,
      recalled: turn.pass.signals.memory_recall !== null,
      stores: store ? 1 : 0,
      ...(used && { newSummary: summary }),
    });
  },
};

function usesMemory({ config, active }: Turn, intents: string[]): boolean {
  return [...intents, ANY].some((intent) => config.recalling.has(intent) || active.recalling.has(intent));
}

function mayNeedMemory(turn: Turn): boolean {
  if (usesMemory(turn, [turn.run.intent])) return true;
  if (turn.active.recalling.size === 0) return false;
  const intents = turn.active.classify(turn.pass.text).map(({ intent }) => intent);
  // With no classifier to go by, the model may name any intent.
  return intents.length > 0 ? usesMemory(turn, intents) : turn.input.hasModel && !isUnderway(turn.run);
}

async function fromStore(turn: Turn): Promise<string> {
  if (!turn.host.extensions.tasks.has('memory:read')) return '';
  const read = await callOnce(turn, taskCall(turn, 'memory:read', { step: 'memory' }));
  if (read.kind === 'failed') turn.audit('MEMORY_READ_FAILED', { error: read.error.message });
  return read.kind === 'succeeded' && typeof read.result === 'string' ? read.result : '';
}
