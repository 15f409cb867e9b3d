import { useState, type ReactNode } from 'react';
import { Values } from '../parts/values.tsx';
import type { Trace } from '../shapes.ts';

type Step = Trace['steps'][number];

export const totalMs = (steps: Step[]): number =>
  steps.reduce((sum, step) => sum + (step.durationMs ?? 0), 0);

export function milliseconds(ms: number): string {
  return ms < 0.1 ? '<0.1 ms' : `${ms < 10 ? ms.toFixed(1) : Math.round(ms).toLocaleString()} ms`;
}

const isIdle = ({ status, durationMs, stages }: Step): boolean =>
  status === 'OK' && durationMs! < 1 && stages.every(({ stage }) => /^STEP_(ENTER|EXIT)$/.test(stage));

/** The pipeline as a waterfall. Each step opens on its audit rows. */
export function Steps({ steps }: { steps: Step[] }): ReactNode {
  const [all, setAll] = useState(false);
  const total = totalMs(steps) || 1;
  const idle = steps.filter(isIdle).length;
  return (
    <div role="group" aria-label="Steps">
      <div className="row between">
        <h3>Steps</h3>
        {idle > 0 && (
          <label className="check">
            <input type="checkbox" checked={all} onChange={() => setAll(!all)} /> Show {idle} idle
          </label>
        )}
      </div>
      {steps.map(
        (step, index) =>
          (all || !isIdle(step)) && (
            <StepLine
              key={index}
              step={step}
              from={totalMs(steps.slice(0, index)) / total}
              share={(step.durationMs ?? 0) / total}
            />
          ),
      )}
    </div>
  );
}

function StepLine({ step, from, share }: { step: Step; from: number; share: number }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details
      className="line step"
      data-status={step.status}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>
        <span>
          {step.step.replace(/Step$/, '')}{' '}
          {step.status === 'ERROR' && <span className="tag bad">failed</span>}
        </span>
        <span className="track">
          <span style={{ left: `${from * 98}%`, width: `${share * 98}%` }} />
        </span>
        <span className="duration">
          {step.durationMs === null ? 'running' : milliseconds(step.durationMs)}
        </span>
      </summary>
      {step.error && <pre>{step.error}</pre>}
      {open && step.stages.length === 0 && <p className="muted">It left no audit row.</p>}
      {open &&
        step.stages.map(({ auditId, stage, payload }) => (
          <figure key={auditId}>
            <figcaption>{stage}</figcaption>
            <Values of={payload} />
          </figure>
        ))}
    </details>
  );
}
