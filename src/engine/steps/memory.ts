import type { Step } from '../step.ts';

export const memory: Step = {
  name: 'MemoryStep',
  run(turn) {
    const { settings, state, message, payload } = turn;
    if (!settings['convengine.flow.memory.enabled'] || !payload || turn.blocked) return;
    const limit = settings['convengine.flow.memory.summary-max-chars'];
    state.memory.summary = `${state.memory.summary}\nUser: ${message.text}\nAssistant: ${payload.value}`
      .slice(-limit)
      .toWellFormed();
    turn.audit('MEMORY_UPDATED', {
      summaryChars: state.memory.summary.length,
      recalled: turn.recalled.length > 0,
    });
  },
};
