import type { Step } from '../turn/step.ts';

/** Checks the turn's move against `allowed-transitions`. It only reports, and never changes the state. */
export const stateGraph: Step = {
  name: 'StateGraphStep',
  run(turn) {
    const { settings, pass } = turn;
    const graph = settings['convengine.flow.state-graph.allowed-transitions'];
    if (!settings['convengine.flow.state-graph.enabled'] || graph.size === 0) return;
    const trail = [pass.startState, ...pass.moves, turn.run.state].filter(
      (state, at, all) => state !== all[at - 1],
    );
    for (const [index, toState] of trail.slice(1).entries()) {
      const fromState = trail[index]!;
      const allowed = graph.get(fromState)?.includes(toState) ?? false;
      const softBlock = !allowed && settings['convengine.flow.state-graph.soft-block-on-violation'];
      pass.signals.state_graph_valid &&= allowed;
      pass.signals.state_graph_soft_block ||= softBlock;
      const stage = allowed ? 'STATE_GRAPH_VALID' : 'STATE_GRAPH_VIOLATION';
      turn.audit(stage, { fromState, toState, allowed, validateOnly: true, softBlock });
    }
  },
};
