import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { EmbeddedDatabase } from '../../store/connection/database.ts';
import { ConfigError, type Finding, type Origins } from '../findings.ts';
import { MergedRows } from './merge-rows.ts';
import { findPacks, shownPath, TEST_FILE } from './pack-files.ts';
import type { Draft, Pack } from './pack.ts';
import { addSqlFiles } from './sql-rows.ts';
import { openScratch } from './sql-scratch.ts';
import { addYamlFile } from './yaml-rows.ts';
import type { ConfigRows } from '../rows/tables.ts';

export type { Pack } from './pack.ts';

export interface LoadedPacks {
  rows: ConfigRows;
  packs: Pack[];
  origins: Origins;
  /** What the checker should add to its findings: mistakes that the files show and the rows do not. */
  slips: Finding[];
}

/** Reads the packs' files into rows. Throws a `ConfigError` with everything that could not be read. */
export async function loadPacks(paths: string[]): Promise<LoadedPacks> {
  const merged = new MergedRows();
  const packs: Pack[] = [];
  const findings: Finding[] = [];
  const slips: Finding[] = [];
  let scratch: EmbeddedDatabase | undefined;
  try {
    for (const { name, dir, files } of findPacks(paths)) {
      const draft: Draft = { rows: [], connections: {}, findings, slips };
      const known = findings.length;
      const scripts = files.filter((file) => /\.sql$/i.test(file));
      if (scripts.length > 0) await addSqlFiles(draft, scripts, (scratch ??= await openScratch()));
      for (const file of files.filter((other) => !scripts.includes(other) && !TEST_FILE.test(other))) {
        try {
          addYamlFile(draft, file);
        } catch (error) {
          if (!(error instanceof ConfigError)) throw error;
          findings.push(...error.findings);
        }
      }
      // Such as a failed export, which would otherwise be published in place of everything.
      if (draft.rows.length + Object.keys(draft.connections).length === 0 && findings.length === known) {
        const message = 'This pack has no row and no connection. Is a file empty?';
        findings.push({
          severity: 'error',
          code: 'EMPTY_PACK',
          table: null,
          row: null,
          message,
          place: shownPath(dir),
        });
      }
      // Two packs may each call their own connection "api".
      for (const { row } of draft.rows) {
        if (typeof row.connection === 'string' && Object.hasOwn(draft.connections, row.connection)) {
          row.connection = `${name}/${row.connection}`;
        }
      }
      merged.add(draft.rows);
      const code = join(dir, 'extensions.ts');
      packs.push({
        name,
        dir,
        connections: draft.connections,
        extensions: existsSync(code) ? code : undefined,
      });
    }
  } finally {
    await scratch?.close();
  }
  const unread = [...findings, ...merged.findings];
  // A text that was cut may be why its row could not be read.
  if (unread.length > 0) throw new ConfigError([...unread, ...slips]);
  return { rows: merged.rows, origins: merged.origins, packs, slips };
}
