/** Joins the rows of several packs. Each pack numbers its own rows; a number already taken is replaced. */
import { sameJson } from '../../data/json.ts';
import { partKey, type Finding, type Origins } from '../findings.ts';
import {
  emptyRows,
  keyColumn,
  keyOf,
  NUMBERED_TABLES,
  type ConfigRows,
  type LooseRow,
} from '../rows/tables.ts';
import type { DraftRow } from './pack.ts';

export class MergedRows {
  readonly rows: ConfigRows = emptyRows();
  readonly origins: Origins = {};
  readonly findings: Finding[] = [];
  private readonly named = new Map<string, DraftRow>();

  add(drafts: DraftRow[]): void {
    const renumbered = new Map<string, number>();
    for (const table of NUMBERED_TABLES)
      this.number(
        drafts.filter((draft) => draft.table === table),
        renumbered,
      );
    for (const draft of drafts) {
      const { table, row } = draft;
      if (table === 'ce_verbose')
        row.rule_id = renumbered.get(`ce_rule:${String(row.rule_id)}`) ?? row.rule_id;
      if (table === 'ce_mcp_db_tool' && !this.link(draft, drafts, renumbered)) continue;
      if (this.repeats(draft)) continue;
      (this.rows[table] as object[]).push(row);
      this.origins[`${table}:${keyOf(table, row)}`] = draft.place;
      for (const [part, place] of draft.parts ?? [])
        this.origins[partKey(table, keyOf(table, row), part)] = place;
    }
  }

  private number(drafts: DraftRow[], renumbered: Map<string, number>): void {
    const [first] = drafts;
    if (!first) return;
    const { table } = first;
    const given = drafts.map(({ row }) => keyOf(table, row) as number | null);
    const taken = new Set((this.rows[table] as object[]).map((row) => keyOf(table, row) as number));
    const highest = (keys: Iterable<number | null>): number =>
      [...keys].reduce<number>((a, b) => Math.max(a, b ?? 0), 0);
    // All move by one amount, because ties between rows go by their numbers.
    const shift = given.some((key) => key !== null && taken.has(key)) ? highest(taken) : 0;
    let last = Math.max(highest(taken), highest(given) + shift);
    for (const [index, draft] of drafts.entries()) {
      const key = given[index] ?? null;
      const twice = key !== null && renumbered.has(`${table}:${key}`);
      if (twice) this.refuse(draft, `Another row of this pack has ${keyColumn(table)} ${key}.`);
      draft.row[keyColumn(table)] = key === null || twice ? ++last : key + shift;
      if (key !== null) renumbered.set(`${table}:${key}`, key + shift);
    }
  }

  private link(draft: DraftRow, drafts: DraftRow[], renumbered: Map<string, number>): boolean {
    const code = draft.toolCode?.toLowerCase();
    const id = code
      ? drafts.find(
          ({ table, row }) => table === 'ce_mcp_tool' && String(row.tool_code).toLowerCase() === code,
        )?.row.tool_id
      : renumbered.get(`ce_mcp_tool:${String(draft.row.tool_id)}`);
    if (id === undefined)
      this.refuse(draft, 'Its tool_code or tool_id names no ce_mcp_tool row of this pack.', 'UNKNOWN_TOOL');
    draft.row.tool_id = id;
    return id !== undefined;
  }

  /** Packs may each carry the same intent or setting, as long as they agree. */
  private repeats(draft: DraftRow): boolean {
    const name = naturalKey(draft);
    if (name === undefined) return false;
    const first = this.named.get(`${draft.table}:${name.toLowerCase()}`);
    if (!first) {
      this.named.set(`${draft.table}:${name.toLowerCase()}`, draft);
      return false;
    }
    const content = ({ row }: DraftRow): LooseRow => ({ ...row, config_id: null });
    if (!sameJson(content(first), content(draft)))
      this.refuse(draft, `${name} is already defined at ${first.place}.`);
    return true;
  }

  private refuse({ table, row, place }: DraftRow, message: string, code = 'DUPLICATE_ROW'): void {
    this.findings.push({ severity: 'error', code, table, row: keyOf(table, row), message, place });
  }
}

function naturalKey({ table, row }: DraftRow): string | undefined {
  if (table === 'ce_config') return `${String(row.config_type)}.${String(row.config_key)}`;
  if (table === 'ce_mcp_db_tool') return `The SQL of tool ${String(row.tool_id)}`;
  return { ce_intent: row.intent_code, ce_mcp_tool: row.tool_code }[table as string] as string | undefined;
}
