import { UNKNOWN, type Config } from '../../engine/index.ts';
import { kindOf, shownCalls } from './flow-graph.ts';
import { explore } from './graph/explore.ts';
import type { StateNode } from './graph/state-graph.ts';

/** A flowchart of the states that can be reached, with a box for each intent, or for the one that is named. */
export async function mermaidOf(config: Config, only?: string): Promise<string> {
  const { graph } = await explore(config);
  const ids = new Map(graph.nodes().map((node, index) => [node, `s${index}`]));
  const shown = [...graph.intents]
    .map(([intent, states]) => ({ intent, nodes: [...states.values()] }))
    .filter(({ intent, nodes }) =>
      only ? intent === only : intent !== UNKNOWN || nodes.some(({ moves }) => moves.size > 0),
    );
  const boxes = shown.flatMap(({ intent, nodes }, index) => [
    `subgraph i${index} [${quoted(intent)}]`,
    ...nodes.map((node) => `  ${ids.get(node)}${shapeOf(config, node)}`),
    ...nodes
      .filter(({ isEntry }) => isEntry)
      .map((node) => `  e${ids.get(node)}((" ")) --> ${ids.get(node)}`),
    'end',
  ]);
  const arrows = shown
    .flatMap(({ nodes }) => nodes)
    .flatMap((node) =>
      [...node.moves.values()].map(({ to, label }) => {
        const outside = only && to.intent !== only ? `[${quoted(`${to.intent}/${to.state}`)}]` : '';
        return `${ids.get(node)} -->${label && `|${quoted(label)}|`} ${ids.get(to)}${outside}`;
      }),
    );
  return ['flowchart TD', ...[...boxes, ...arrows].map((line) => `  ${line}`)].join('\n');
}

function shapeOf(config: Config, node: StateNode): string {
  const text = quoted(node.state, ...shownCalls(config, node));
  const kind = kindOf(config, node);
  return kind === 'final' ? `([${text}])` : kind === 'confirmation' ? `{{${text}}}` : `[${text}]`;
}

/** Whatever Mermaid could take for syntax or markup goes in as its code. */
function quoted(...lines: string[]): string {
  const safe = (line: string): string =>
    line.replace(/\s+/g, ' ').replace(/["#&<>`|\\$%]/g, (char) => `#${char.charCodeAt(0)};`);
  return `"${lines.map(safe).join('<br>')}"`;
}
