/** The model writes YAML, which is checked and then rendered as SQL. No SQL of the model's is ever run. */
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { checkLoaded } from '../../config-repo/check/check-packs.ts';
import { ConfigError, formatFinding, type Finding } from '../../config-repo/findings.ts';
import { loadPacks } from '../../config-repo/packs/load-packs.ts';
import type { ConfigRows } from '../../config-repo/rows/tables.ts';
import { EffectError } from '../../effects/effects.ts';
import type { ModelClient } from '../../connectors/model/model-client.ts';
import { joinCode } from '../../connectors/tools/load-code.ts';
import { draftingPrompt } from './prompt.ts';
import { rowsAsSql } from './rows-as-sql.ts';

export interface DraftRequest {
  scenario: string;
  domain?: string | null;
  constraints?: string | null;
  includeMcp: boolean;
}

export interface PackDraft {
  success: boolean;
  sql: string;
  sqlByTable: Record<string, string>;
  /** The same as YAML, with the connections that SQL cannot hold. */
  pack: string;
  warnings: string[];
  note: string;
}

export type Drafter = (request: DraftRequest, signal: AbortSignal) => Promise<PackDraft>;

const REPAIRS = 3;
const ONE_ATTEMPT = {
  timeoutMs: 120_000,
  retry: { maxAttempts: 1, initialBackoffMs: 0, backoffMultiplier: 1, maxBackoffMs: 0 },
};

interface Reviewed {
  pack: string;
  rows?: ConfigRows;
  warnings: string[];
}

export async function draftPack(
  model: ModelClient,
  request: DraftRequest,
  signal: AbortSignal,
): Promise<PackDraft> {
  if (request.scenario.trim() === '') return answer({ pack: '', warnings: ['The scenario is blank.'] }, 0);
  let last: Reviewed | undefined;
  let calls = 0;
  while (calls <= REPAIRS && last?.warnings.length !== 0) {
    const messages = draftingPrompt(request, last);
    calls++;
    try {
      const { text } = await model.complete(
        { kind: 'model', name: 'draft', intent: '', state: '', messages, ...ONE_ATTEMPT },
        signal,
      );
      last = await review(/^```\w*\r?\n(.*)^```/ms.exec(text)?.[1] ?? text, request);
    } catch (error) {
      if (!(error instanceof EffectError)) throw error;
      return answer({ pack: '', ...last, warnings: [...(last?.warnings ?? []), error.message] }, calls);
    }
  }
  return answer(last!, calls);
}

async function review(pack: string, { includeMcp }: DraftRequest): Promise<Reviewed> {
  const folder = await mkdtemp(join(tmpdir(), 'turnkeep-draft-'));
  const shown = (findings: Finding[]): string[] =>
    findings.map((finding) =>
      formatFinding({ ...finding, place: finding.place?.replace(/.*?(:\d+)?$/, 'pack.yaml$1') }),
    );
  try {
    await writeFile(join(folder, 'pack.yaml'), pack);
    const loaded = await loadPacks([folder]);
    const { rows, packs } = loaded;
    const warnings = shown(await checkLoaded(loaded, { ...joinCode([]), packs }));
    if (!includeMcp && rows.ce_mcp_tool.length > 0)
      warnings.push('No tool was wanted. Leave out every call.');
    if (rows.ce_verbose.some((row) => row.rule_id !== null))
      warnings.push('Leave rule_id out of ce_verbose: rules get their numbers when they are inserted.');
    for (const tool of rows.ce_mcp_tool)
      tool.connection = tool.connection?.replace(`${packs[0]!.name}/`, '') ?? null;
    return { pack, rows, warnings };
  } catch (error) {
    if (error instanceof ConfigError) return { pack, warnings: shown(error.findings) };
    throw error;
  } finally {
    await rm(folder, { recursive: true });
  }
}

function answer({ pack, rows, warnings }: Reviewed, calls: number): PackDraft {
  const sqlByTable = rows ? rowsAsSql(rows) : {};
  return {
    success: warnings.length === 0,
    sql: Object.values(sqlByTable).join('\n'),
    sqlByTable,
    pack,
    warnings,
    note: `Model calls: ${calls}. Nothing was applied. Read the draft and test it before you publish it.`,
  };
}
