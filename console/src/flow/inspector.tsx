import type { ReactNode } from 'react';
import { counted, Values } from '../parts/values.tsx';
import type { Finding, FlowGraph } from '../shapes.ts';
import { hrefOf, Link } from '../shell/router.tsx';
import { KINDS } from './graph.tsx';
import type { FlowEdge, FlowNode } from './lay-out.ts';

interface Props {
  graph: FlowGraph;
  chosen: FlowNode | FlowEdge | undefined;
  choose: (item: FlowNode | FlowEdge) => void;
}

/** The chosen state or move, and the checker's findings. */
export function Inspector({ graph, chosen, choose }: Props): ReactNode {
  const stateOf = (id: string): string | undefined => graph.nodes.find((node) => node.id === id)?.state;
  const nameOf = (item: FlowNode | FlowEdge): string =>
    'state' in item ? item.state : `${stateOf(item.from)} → ${stateOf(item.to)}`;
  const flagged = [...graph.nodes, ...graph.edges].filter(({ findings }) => findings.length > 0);
  return (
    <aside className="card panel" aria-label="Details">
      <section className="panel-part" aria-live="polite">
        <h2>{chosen ? nameOf(chosen) : graph.intent}</h2>
        {!chosen ? (
          <p className="muted">
            {counted(graph.nodes.length, 'state')} and {counted(graph.edges.length, 'move')}. Choose a state
            to see what it says, or a move to see its rule.
          </p>
        ) : 'state' in chosen ? (
          <State node={chosen} graph={graph} />
        ) : (
          <>
            {chosen.label && <p>{chosen.label}</p>}
            <h3>
              {chosen.row.table} {chosen.row.id}
            </h3>
            <Values of={chosen.row.columns} />
          </>
        )}
        <Findings findings={chosen?.findings ?? []} />
      </section>
      <section className="panel-part" aria-label="Findings">
        <h2>Checker</h2>
        {flagged.length + graph.findings.length === 0 && (
          <p className="muted">It finds nothing wrong in this flow.</p>
        )}
        <Findings findings={graph.findings} />
        {flagged.map((item) => (
          <button key={item.id} className="flagged" onClick={() => choose(item)}>
            {nameOf(item)} <span className="tag warn">{counted(item.findings.length, 'finding')}</span>
          </button>
        ))}
      </section>
    </aside>
  );
}

function State({
  node: { intent, state, kind, entry, calls, response },
  graph,
}: {
  node: FlowNode;
  graph: FlowGraph;
}): ReactNode {
  return (
    <>
      <div className="row">
        <span className="tag">{KINDS[kind]}</span>
        {entry && <span className="tag accent">Start</span>}
      </div>
      {response !== null && (
        <figure>
          <figcaption>Says</figcaption>
          <pre>{response}</pre>
        </figure>
      )}
      {calls.length > 0 && (
        <figure>
          <figcaption>Calls</figcaption>
          <pre>{calls.join('\n')}</pre>
        </figure>
      )}
      {intent !== graph.intent && (
        <Link href={hrefOf('flow', { intent, version: graph.version })}>Open {intent}</Link>
      )}
      <Link href={hrefOf('conversations', { intent, state })}>Conversations in this state</Link>
    </>
  );
}

function Findings({ findings }: { findings: Finding[] }): ReactNode {
  return findings.map(({ severity, code, message }, index) => (
    <div key={index} className={`finding ${severity}`}>
      <strong>
        {severity}: {code}
      </strong>
      <p>{message}</p>
    </div>
  ));
}
