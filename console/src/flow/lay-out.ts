/** Gives a flow's states and moves their places. */
import { Graph, layout, type Point } from '@dagrejs/dagre';
import type { FlowGraph } from '../shapes.ts';

export type FlowNode = FlowGraph['nodes'][number];
export type FlowEdge = FlowGraph['edges'][number];

/** `x` and `y` are of its centre. */
export interface Box extends Point {
  width: number;
  height: number;
}

export interface Drawing {
  width: number;
  height: number;
  /** From top to bottom, which is the keyboard's order. */
  items: (
    | { node: FlowNode; box: Box; lines: string[] }
    | { edge: FlowEdge; box: Box; lines: string[]; path: string }
  )[];
}

/** The text is monospaced, so its size is known before it is drawn. */
const CHARACTER = 7.3;
export const LINE = 17;
const LONGEST_LABEL = 24;
const LABEL_LINE = new RegExp(`\\S.{0,${LONGEST_LABEL - 1}}(?=\\s|$)|\\S{${LONGEST_LABEL}}`, 'g');
const MOST_CALLS = 5;

const cut = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most - 1)}…` : text;

function sizeOf(lines: string[], padding: Point): Pick<Box, 'width' | 'height'> {
  const longest = Math.max(...lines.map(({ length }) => length));
  return { width: longest * CHARACTER + 2 * padding.x, height: lines.length * LINE + 2 * padding.y };
}

function nodeLines({ intent, state, calls }: FlowNode, own: string): string[] {
  const shown =
    calls.length > MOST_CALLS
      ? [...calls.slice(0, MOST_CALLS - 1), `and ${calls.length - MOST_CALLS + 1} more`]
      : calls;
  return [state, ...(intent === own ? [] : [`in ${intent}`]), ...shown].map((line) => cut(line, 40));
}

/** A JSONPath filter is cut down to its comparisons. The inspector has it whole. */
function labelLines(label: string): string[] {
  const short = label.replace(/\$\[\?\((.*?)(\)\])?$/, '$1').replace(/@\.(\w+\.)*/g, '');
  const lines = short.match(LABEL_LINE) ?? ['next'];
  return lines.length > 3 ? [...lines.slice(0, 2), cut(lines.slice(2).join(' '), LONGEST_LABEL)] : lines;
}

/** A curve that leaves the first point, bends at each of the others, and arrives at the last. */
function curve(points: Point[]): string {
  const bends = points.slice(1, -1).map(({ x, y }, index, all) => {
    const next = points[index + 2]!;
    const end = index === all.length - 1 ? next : { x: (x + next.x) / 2, y: (y + next.y) / 2 };
    return `Q${x},${y} ${end.x},${end.y}`;
  });
  return `M${points[0]!.x},${points[0]!.y}${bends.join('')}`;
}

export function layOut({ intent, nodes, edges }: FlowGraph): Drawing {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ ranksep: 44, nodesep: 28, edgesep: 14, marginx: 24, marginy: 28 });
  const states = nodes.map((node) => ({ node, lines: nodeLines(node, intent) }));
  const moves = edges.map((edge) => ({ edge, lines: labelLines(edge.label) }));
  for (const { node, lines } of states) graph.setNode(node.id, sizeOf(lines, { x: 18, y: 11 }));
  for (const { edge, lines } of moves)
    graph.setEdge(edge.from, edge.to, { ...sizeOf(lines, { x: 6, y: 3 }), labelpos: 'c' }, edge.id);
  layout(graph);

  const items = [
    ...states.map((state) => ({ ...state, box: graph.node(state.node.id) as Box })),
    ...moves.map((move) => {
      const box = graph.edge(move.edge.from, move.edge.to, move.edge.id) as Box & { points: Point[] };
      return { ...move, box, path: curve(box.points) };
    }),
  ];
  const { width, height } = graph.graph() as Box;
  return { width, height, items: items.sort(({ box: a }, { box: b }) => a.y - b.y || a.x - b.x) };
}
