import type { ReactNode } from 'react';
import { useRead } from '../api.ts';
import { Loaded, Problem } from '../parts/states.tsx';
import { counted, pretty } from '../parts/values.tsx';
import type { Trace } from '../shapes.ts';
import { readTrace, type Exchange, type RuleRun } from './read-trace.ts';
import { milliseconds, Steps, totalMs } from './steps.tsx';

const OUTCOMES = {
  ok: ['good', 'ok'],
  failed: ['bad', 'failed'],
  unknown: ['warn', 'outcome unknown'],
  held: ['warn', 'needs approval'],
  open: ['', 'no result'],
};

export function TurnTrace({
  id,
  turn,
  answered,
}: {
  id: string;
  turn: number;
  answered: boolean;
}): ReactNode {
  const path = `conversation/audit/${encodeURIComponent(id)}/trace`;
  const read = useRead<Trace>(
    path,
    { turn },
    { revision: Number(answered), refreshInterval: answered ? 0 : 1000 },
  );
  return (
    <section className="panel-part" aria-label="Trace">
      <Loaded read={read}>{(trace) => <Story key={turn} trace={trace} turn={turn} />}</Loaded>
    </section>
  );
}

function Story({ trace, turn }: { trace: Trace; turn: number }): ReactNode {
  const { rules, tools, models, failures } = readTrace(trace);
  return (
    <>
      <div className="row between">
        <h2>Trace of turn {turn}</h2>
        <span className="muted">
          {milliseconds(totalMs(trace.steps))} · {counted(tools.length, 'tool call')} ·{' '}
          {counted(models.length, 'model call')}
        </span>
      </div>
      {failures.map((failure) => (
        <Problem key={failure} error={new Error(failure)} />
      ))}
      {trace.stages.length === 0 && (
        <p className="muted">No audit rows were kept for this turn, so its rules and calls are not known.</p>
      )}
      <Calls title="Tool calls" calls={tools} />
      <Calls title="Model calls" calls={models} />
      {rules.length > 0 && (
        <div role="group" aria-label="Rules">
          <h3>Rules</h3>
          {rules.map((rule, index) => (
            <Rule key={index} rule={rule} />
          ))}
        </div>
      )}
      <Steps steps={trace.steps} />
    </>
  );
}

function Calls({ title, calls }: { title: string; calls: Exchange[] }): ReactNode {
  if (calls.length === 0) return null;
  return (
    <div role="group" aria-label={title}>
      <h3>{title}</h3>
      {calls.map(({ name, outcome, parts }, index) => (
        <details key={index} className="line">
          <summary>
            <code>{name}</code>
            <span className={`tag ${OUTCOMES[outcome][0]}`}>{OUTCOMES[outcome][1]}</span>
          </summary>
          <Parts parts={parts} />
        </details>
      ))}
    </div>
  );
}

function Rule({ rule: { matched, ids, phase, state, action, condition } }: { rule: RuleRun }): ReactNode {
  return (
    <details className="line">
      <summary>
        <span>
          {ids.length === 1 ? 'Rule' : 'Rules'} {ids.join(', ')}{' '}
          <code className="muted">{action ?? phase}</code>
        </span>
        <span className={matched ? 'tag good' : 'tag'}>{matched ? 'matched' : 'missed'}</span>
      </summary>
      <Parts parts={{ Condition: condition, Tried: `In ${state}, at ${phase}` }} />
    </details>
  );
}

function Parts({ parts }: { parts: Record<string, unknown> }): ReactNode {
  const given = Object.entries(parts).filter(([, value]) => value != null && value !== '');
  return given.map(([caption, value]) => (
    <figure key={caption}>
      <figcaption>{caption}</figcaption>
      <pre>{pretty(value)}</pre>
    </figure>
  ));
}
