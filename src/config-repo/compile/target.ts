/** How a tool's row says to reach it. Publishing checks it here; the engine passes it on unread. */
import type { RowOf } from '../tables.ts';
import type { Settings } from '../../engine/settings/settings.ts';
import { describeHttp, type HttpTarget } from './http-target.ts';

export type Target = HttpTarget | { type: 'handler'; group: string };

export interface DescribedTarget {
  target: Target;
  /** The arguments that it reads. */
  params: string[];
  /** Whether it is a read even if its row does not say so. */
  readOnly: boolean;
}

export function describeTarget(
  tool: RowOf<'ce_mcp_tool'>,
  _sql: RowOf<'ce_mcp_db_tool'> | undefined,
  settings: Settings,
): DescribedTarget {
  if (tool.request !== null) return describeHttp(tool, settings);
  return { target: { type: 'handler', group: tool.tool_group }, params: [], readOnly: false };
}
