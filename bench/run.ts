/** Times the built package beside a bare Temporal workflow and LangGraph. docs/reference/measurements.md gives the method. */
import { formatFigure } from './figures.ts';
import { idle, long } from './measures/age.ts';
import { conversations } from './measures/conversations.ts';
import { costs } from './measures/costs.ts';
import { engine } from './measures/engine.ts';
import { start } from './measures/start.ts';
import { turns } from './measures/turns.ts';
import { startRig } from './rig.ts';
import { runMeasures } from './runner.ts';

await runMeasures({
  alone: { engine, start },
  served: { turns, conversations, costs, long, idle },
  open: startRig,
  format: formatFigure,
});
