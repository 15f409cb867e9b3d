import type { Config } from '../../engine/index.ts';
import type { Code } from '../../connectors/tools/load-code.ts';
import type { Compiler } from '../compile/compiler.ts';
import type { Pack } from '../packs/pack.ts';
import type { ConfigRows } from '../rows/tables.ts';
import type { RowRef } from './graph/state-graph.ts';

/** The packs' joined code, and the packs themselves for their connections. */
export interface WhatPacksProvide extends Pick<Code, 'extensions' | 'tools' | 'toolGroups'> {
  packs: Pack[];
}

/** What the checks look at, and where they put what they find. */
export class Review {
  readonly rows: ConfigRows;
  /** Hooks and custom steps can set any state or parameter, and so can code that is not seen. */
  private readonly codeMayMend: boolean;
  private readonly said = new Set<string>();

  constructor(
    private readonly compiler: Compiler,
    readonly config: Config,
    readonly code: WhatPacksProvide | undefined,
  ) {
    this.rows = compiler.rows;
    this.codeMayMend = !code || code.extensions.hooks.length + code.extensions.steps.length > 0;
  }

  /** An error that is `certain`, and otherwise a warning. */
  report(code: string, { table, id }: RowRef, message: string, certain: boolean): void {
    if (this.said.size < this.said.add(`${table} ${id} ${message}`).size)
      this.compiler.report(table, id, code, message, certain ? 'error' : 'warning');
  }

  warn(code: string, row: RowRef, message: string): void {
    this.report(code, row, message, false);
  }

  /** For what the packs' code could make right. */
  reportUnlessCode(code: string, row: RowRef, message: string, certain = true): void {
    this.report(code, row, message, certain && !this.codeMayMend);
  }
}
