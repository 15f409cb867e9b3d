import type { Config } from '../../engine/index.ts';
import { compileWith } from '../compile/compile-config.ts';
import { Compiler } from '../compile/compiler.ts';
import type { Finding, Origins } from '../findings.ts';
import type { ConfigRows } from '../rows/tables.ts';
import { checkClassifiers } from './classifiers.ts';
import { checkContracts } from './contracts.ts';
import { checkEndings } from './endings.ts';
import { explore } from './graph/explore.ts';
import type { StateGraph } from './graph/state-graph.ts';
import { checkProvisions } from './provisions.ts';
import { checkReachability } from './reachability.ts';
import { checkResponses } from './responses.ts';
import { Review, type WhatPacksProvide } from './review.ts';
import { checkSlips } from './slips/check-slips.ts';
import { checkTools } from './tools.ts';
import { checkVariables } from './variables.ts';

export type { WhatPacksProvide } from './review.ts';

export interface CheckOptions {
  origins?: Origins;
  /** Without it, tasks, handlers and connections are not looked for. */
  code?: WhatPacksProvide;
}

export interface Reviewed {
  config: Config;
  /** Absent where a row did not compile. */
  graph: StateGraph | undefined;
  /** Errors come first. */
  findings: Finding[];
}

export async function checkRows(rows: ConfigRows, options?: CheckOptions): Promise<Finding[]> {
  return (await reviewRows(rows, options)).findings;
}

export async function reviewRows(
  rows: ConfigRows,
  { origins = {}, code }: CheckOptions = {},
): Promise<Reviewed> {
  const compiler = new Compiler(rows, origins);
  const review = new Review(compiler, compileWith(compiler, 0), code);
  const isWhole = compiler.findings.every(({ severity }) => severity !== 'error');
  checkClassifiers(review);
  checkProvisions(review);
  checkEndings(review);
  checkSlips(compiler, review.config, origins);
  // A row that did not compile leaves a gap, which the other checks would report a second time.
  const walk = isWhole ? await explore(review.config, code?.extensions.tasks) : undefined;
  if (walk) {
    for (const { code: kind, row, message, certain } of walk.graph.mishaps.values())
      review.report(kind, row, message, certain);
    checkResponses(review, walk);
    checkContracts(review, walk);
    checkTools(review, walk);
    checkVariables(review, walk);
    checkReachability(review, walk);
  }
  const findings = compiler.findings.toSorted((a, b) => a.severity.localeCompare(b.severity));
  return { config: review.config, graph: walk?.graph, findings };
}
