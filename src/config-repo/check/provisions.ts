/** What the rows call on must be there: tasks, handlers and connections. */
import { PHASES, type Tool } from '../../engine/index.ts';
import type { Target } from '../compile/target.ts';
import { suggest } from '../findings.ts';
import { fittingConnections } from '../packs/connection-names.ts';
import type { RowRef } from './graph/state-graph.ts';
import type { Review, WhatPacksProvide } from './review.ts';

const CONNECTION_KINDS = { http: 'http', sql: 'database', mcp: 'mcp' };

export function checkProvisions(review: Review): void {
  const { config, code } = review;
  if (!code) return;
  const { tasks } = code.extensions;
  const need = (row: RowRef, name: string): void => {
    const isProvider = row.table === 'ce_container_config';
    if (tasks.has(name) || tasks.has(name.split(':')[0]!)) return;
    const mend = `Add it under "${isProvider ? 'containers' : 'tasks'}" in extensions.ts.`;
    review.report(
      'MISSING_TASK',
      row,
      `No pack defines the task ${name}. ${mend}${suggest(name, [...tasks.keys()])}`,
      true,
    );
  };
  for (const { id, action } of PHASES.flatMap((phase) => config.rules[phase].rows)) {
    if (action.kind !== 'SET_TASK') continue;
    for (const method of action.methods) need({ table: 'ce_rule', id }, `${action.bean}:${method}`);
  }
  for (const { id, bean, methods } of config.pendingActions.rows)
    for (const method of methods) need({ table: 'ce_pending_action', id }, `${bean}:${method}`);
  for (const { id, source } of config.containers.rows)
    if (source.kind === 'task') need({ table: 'ce_container_config', id }, source.name);
  for (const { id, form } of config.schemas.rows) {
    for (const name of form.slots.map(({ schema }) => schema['x-validate']))
      if (typeof name === 'string') need({ table: 'ce_output_schema', id }, name);
  }
  // A hook under a misspelt name would guard nothing.
  const callable = [...config.toolByCode.keys(), ...config.disabledTools, ...tasks.keys()].map((name) =>
    name.toLowerCase(),
  );
  for (const name of code.extensions.authorizers.keys()) {
    if (callable.some((known) => [known, known.split(':')[0]].includes(name) || known === name.split(':')[0]))
      continue;
    const message = `extensions.ts has an authorize hook for ${name}, which is no tool or task.${suggest(name, callable)}`;
    review.report('UNKNOWN_TOOL', { table: 'ce_mcp_tool', id: name }, message, true);
  }

  const declared = code.packs.flatMap((pack) =>
    Object.entries(pack.connections).map(([own, { kind }]) => ({ name: `${pack.name}/${own}`, own, kind })),
  );
  for (const tool of config.tools.rows)
    if (!code.tools.has(tool.code.toLowerCase())) checkTarget(review, code, tool, declared);
}

function checkTarget(
  review: Review,
  { tools, toolGroups }: WhatPacksProvide,
  tool: Tool,
  declared: { name: string; own: string; kind: string }[],
): void {
  const row = { table: 'ce_mcp_tool', id: tool.id } as const;
  const target = tool.target as unknown as Target;
  if (target.type === 'handler') {
    if (toolGroups.has(target.group.toLowerCase())) return;
    const mend = 'Give it a connection and a request, or add it under "tools" in extensions.ts.';
    review.report(
      'MISSING_HANDLER',
      row,
      `No pack has a handler for ${tool.code} or its group ${target.group}. ${mend}${suggest(tool.code, [...tools.keys()])}`,
      true,
    );
    return;
  }
  const kind = CONNECTION_KINDS[target.type];
  const ofKind = declared.filter((connection) => connection.kind === kind);
  const { length } = fittingConnections(target.connection, ofKind);
  if (length === 1) return;
  const what = `${kind} connection${target.connection ? ` named ${target.connection}` : ''}`;
  const message =
    length > 1
      ? `${tool.code} could use more than one ${what}. Name one as pack/connection.`
      : `${tool.code} needs the ${what}, and no pack declares it. Add it under "connections".${suggest(
          target.connection ?? '',
          ofKind.map(({ own }) => own),
        )}`;
  review.report('MISSING_CONNECTION', row, message, true);
}
