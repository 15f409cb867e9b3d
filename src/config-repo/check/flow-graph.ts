/** One intent's states and moves, with the row behind each move and the checker's findings in their places. */
import { ANY, interactionAt, type Config } from '../../engine/index.ts';
import type { FlowGraph } from '../../gateway/console/console-shapes.ts';
import { statedColumns } from '../rows/export-rows.ts';
import type { Finding } from '../findings.ts';
import { keyOf, type ConfigRows, type LooseRow, type TableName } from '../rows/tables.ts';
import type { Reviewed } from './check-config.ts';
import { scopeName, type StateNode } from './graph/state-graph.ts';

type Drawn = Omit<FlowGraph, 'version'>;

export function flowGraphOf(rows: ConfigRows, { config, graph, findings }: Reviewed, intent: string): Drawn {
  const own = [...(graph?.intents.get(intent)?.values() ?? [])];
  const reached = new Set([...own, ...own.flatMap(({ moves }) => [...moves.values()].map(({ to }) => to))]);
  const nodes = [...reached].map((node): Drawn['nodes'][number] => ({
    id: scopeName(node),
    intent: node.intent,
    state: node.state,
    kind: kindOf(config, node),
    entry: node.isEntry && node.intent === intent,
    calls: shownCalls(config, node),
    response: config.responses.inForce(node)[0]?.exact?.source ?? null,
    findings: [],
  }));

  const rowAt = rowFinder(rows);
  const edges = own.flatMap((node) =>
    [...node.moves.values()].map(({ to, label, by }, index): Drawn['edges'][number] => ({
      id: `${scopeName(node)}#${index}`,
      from: scopeName(node),
      to: scopeName(to),
      label,
      row: { ...by, columns: Object.fromEntries(statedColumns(by.table, rowAt(by.table, by.id) ?? {})) },
      findings: [],
    })),
  );

  const unplaced: Finding[] = [];
  for (const finding of findings) {
    const row = rowAt(finding.table as TableName, finding.row);
    const scope = { intent: String(row?.intent_code), state: String(row?.state_code) };
    // A plan makes every move of its flow, so what is said of it belongs to none of them.
    const ofEdges = edges.filter(
      ({ row }) => finding.table === 'ce_rule' && row.table === 'ce_rule' && row.id === finding.row,
    );
    const places =
      ofEdges.length > 0
        ? ofEdges
        : nodes.filter(({ id }) => scope.intent === intent && id === scopeName(scope));
    for (const place of places) place.findings.push(finding);
    if (places.length === 0 && scope.intent === intent) unplaced.push(finding);
  }
  return { intent, nodes, edges, findings: unplaced };
}

export function kindOf(config: Config, node: StateNode): Drawn['nodes'][number]['kind'] {
  const { mode, allows } = interactionAt(config, node);
  if (mode === 'FINAL') return 'final';
  if (allows.includes('affirm') || node.takesYes) return 'confirmation';
  return mode === 'COLLECT' ? 'question' : 'step';
}

/** The calls of a plan for every state are shown on the moves that it makes. */
export function shownCalls({ planners }: Config, node: StateNode): string[] {
  const isOnMoves = [...node.moves.values()].some(({ by }) => by.table === 'ce_mcp_planner') || node.stalls;
  return isOnMoves && planners.at(node.intent, ANY)[0]?.plan ? [] : [...node.calls];
}

function rowFinder(rows: ConfigRows): (table: TableName, id: string | number | null) => LooseRow | undefined {
  const tables = new Map<TableName, Map<unknown, LooseRow>>();
  return (table, id) => {
    if (!tables.has(table))
      tables.set(table, new Map((rows[table] ?? []).map((row) => [keyOf(table, row), row as LooseRow])));
    return tables.get(table)!.get(id);
  };
}
