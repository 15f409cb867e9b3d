import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import { counted } from '../parts/values.tsx';
import type { Finding, FlowGraph } from '../shapes.ts';
import { layOut, LINE, type Box, type FlowEdge, type FlowNode } from './lay-out.ts';

export const KINDS = { step: 'Step', question: 'Question', confirmation: 'Confirmation', final: 'End' };
/** Any smaller and the text cannot be read, so a larger graph scrolls. */
const SMALLEST_FIT = 0.75;

interface Props {
  graph: FlowGraph;
  current: FlowNode | undefined;
  chosen: FlowNode | FlowEdge | undefined;
  choose: (item: FlowNode | FlowEdge) => void;
}

export function GraphView({ graph, current, chosen, choose }: Props): ReactNode {
  const { width, height, items } = useMemo(() => layOut(graph), [graph]);
  const [zoom, setZoom] = useState<number>();
  const canvas = useRef<HTMLDivElement>(null);
  const scale = (by: number): void => {
    const now = canvas.current!.querySelector('svg')!.clientWidth / width;
    setZoom(Math.min(2, Math.max(0.2, now * by)));
  };
  useEffect(() => {
    const view = canvas.current!;
    const target = view.querySelector('[aria-current=true]') ?? view.querySelector('.node');
    const [inner, outer] = [(target ?? view).getBoundingClientRect(), view.getBoundingClientRect()];
    view.scrollBy(
      inner.x + inner.width / 2 - outer.x - outer.width / 2,
      inner.y + inner.height / 2 - outer.y - outer.height / 2,
    );
  }, [current]);
  const stateOf = (id: string): string | undefined => graph.nodes.find((node) => node.id === id)?.state;

  return (
    <div className="card graph">
      <div className="canvas" ref={canvas}>
        <svg
          role="group"
          aria-label={`States of ${graph.intent}`}
          viewBox={`0 0 ${width} ${height}`}
          style={
            zoom
              ? { width: width * zoom }
              : {
                  width: `clamp(${width * SMALLEST_FIT}px, min(100cqw, 100cqh * ${width / height}) - 2px, ${width}px)`,
                }
          }
        >
          <marker
            id="arrow"
            viewBox="0 0 10 10"
            refX="9"
            refY="5"
            markerWidth="9"
            markerHeight="9"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path d="M0 0 10 5 0 10z" />
          </marker>
          {items.map(
            (item) =>
              'edge' in item && (
                <path
                  key={item.edge.id}
                  className="wire"
                  data-chosen={item.edge === chosen}
                  d={item.path}
                  markerEnd="url(#arrow)"
                />
              ),
          )}
          {items.map(({ box, lines, ...item }) => {
            const subject = 'node' in item ? item.node : item.edge;
            const shared = {
              box,
              lines,
              findings: subject.findings,
              pressed: subject === chosen,
              press: () => choose(subject),
            };
            return 'node' in item ? (
              <Shape
                key={`node ${subject.id}`}
                {...shared}
                kind={`node ${item.node.kind}`}
                name={`${KINDS[item.node.kind]} ${item.node.state}`}
                caption={subject === current ? 'now' : item.node.entry ? 'start' : undefined}
              />
            ) : (
              <Shape
                key={`edge ${subject.id}`}
                {...shared}
                kind="edge"
                name={`From ${stateOf(item.edge.from)} to ${stateOf(item.edge.to)}: ${item.edge.label || 'next'}`}
              />
            );
          })}
        </svg>
      </div>
      <footer className="row between">
        <div className="row">
          {Object.entries(KINDS).map(([kind, name]) => (
            <span key={kind} className={`legend ${kind}`}>
              {name}
            </span>
          ))}
        </div>
        <div className="row">
          <button className="small" aria-label="Zoom out" onClick={() => scale(0.8)}>
            −
          </button>
          <button className="small" aria-label="Zoom in" onClick={() => scale(1.25)}>
            +
          </button>
          <button className="small" onClick={() => setZoom(undefined)}>
            Reset
          </button>
        </div>
      </footer>
    </div>
  );
}

interface ShapeProps {
  kind: string;
  name: string;
  box: Box;
  lines: string[];
  caption?: 'now' | 'start';
  findings: Finding[];
  pressed: boolean;
  press: () => void;
}

function Shape({
  kind,
  name,
  box: { x, y, width, height },
  lines,
  caption,
  findings,
  pressed,
  press,
}: ShapeProps): ReactNode {
  return (
    <g
      className={kind}
      transform={`translate(${x} ${y})`}
      role="button"
      tabIndex={0}
      aria-label={findings.length > 0 ? `${name}, ${counted(findings.length, 'finding')}` : name}
      aria-pressed={pressed}
      aria-current={caption === 'now'}
      onClick={press}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' && event.key !== ' ') return;
        event.preventDefault();
        press();
      }}
    >
      <rect x={-width / 2} y={-height / 2} width={width} height={height} rx={8} />
      {lines.map((line, index) => (
        <text key={index} y={(index - (lines.length - 1) / 2) * LINE}>
          {line}
        </text>
      ))}
      {caption && (
        <text className="caption" x={-width / 2 + 2} y={-height / 2 - 10}>
          {caption}
        </text>
      )}
      {findings.length > 0 && (
        <g
          className={`flag ${findings.some(({ severity }) => severity === 'error') ? 'error' : 'warning'}`}
          transform={`translate(${width / 2} ${-height / 2})`}
        >
          <circle r={9} />
          <text>!</text>
        </g>
      )}
    </g>
  );
}
