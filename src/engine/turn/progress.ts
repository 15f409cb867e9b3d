/** Progress texts from `ce_verbose`. They are stored as `VERBOSE` events, so that a stream can resume. */
import type { Config, Verbose } from '../contract/config.ts';
import type { JsonObject } from '../../data/json.ts';
import { ANY } from '../contract/scope-index.ts';
import type { Template } from '../../expressions/templates/template.ts';
import { messageOf } from '../../data/errors.ts';
import type { Turn } from './turn.ts';
import { templateScope } from '../convengine/view.ts';

/** The names by which a row knows an event, where they are not its step and its stage. */
export interface Emitter {
  source?: string;
  determinant?: string;
  error?: boolean;
}

type Event = Emitter & { source: string; determinant: string };

/** A row's text for a failure would be untrue of a write that is only held back, or may have been made. */
export const UNSETTLED: Emitter = { determinant: 'TOOL_UNSETTLED' };

const FAILURE = /ERROR|FAIL/;

const STYLES = {
  INFO: { severity: 'INFO', theme: 'progress', icon: 'spark' },
  ERROR: { severity: 'ERROR', theme: 'danger', icon: 'warning' },
};

export function hasProgress({ verboseDeterminants }: Config, determinant: string): boolean {
  return verboseDeterminants.has(determinant) || verboseDeterminants.has(ANY);
}

export function reportProgress(turn: Turn, event: Event, details: JsonObject): string | undefined {
  const error = event.error ?? FAILURE.test(event.determinant);
  const [row] = turn.config.verbose
    .inForce(turn.run)
    .filter((candidate) => textOf(candidate, error) && fits(candidate, event, details))
    .sort((a, b) => score(b) - score(a) || a.priority - b.priority || a.id - b.id);
  const template = row && textOf(row, error);
  if (!row || !template) return undefined;
  try {
    const text = template.render(templateScope(turn, { ...details, metadata: details }));
    const { ruleId = null, tool_code: toolCode = null } = details;
    showProgress(turn, text, { ...event, error }, { verboseId: row.id, ruleId, toolCode });
    return error && template !== row.errorMessage ? undefined : text;
  } catch (cause) {
    turn.record('VERBOSE_ERROR', { verboseId: row.id, errorMessage: messageOf(cause) });
    return undefined;
  }
}

/** The event's details stay out of it: they can hold prompts and tool results, and this reaches the user. */
export function showProgress(turn: Turn, text: string, event: Event, ids: JsonObject = {}): void {
  const level = event.error ? 'ERROR' : 'INFO';
  const names = { stepName: event.source, determinant: event.determinant };
  turn.record('VERBOSE', {
    verboseId: null,
    ruleId: null,
    toolCode: null,
    ...ids,
    ...names,
    eventType: 'VERBOSE_PROGRESS',
    level,
    text,
    message: event.error ? null : text,
    errorMessage: event.error ? text : null,
    metadata: { conversationId: turn.input.conversationId, ...names, ...STYLES[level] },
  });
}

/** A step that goes well never shows an error text, and one that fails never shows "Checking...". */
function textOf({ determinant, message, errorMessage }: Verbose, error: boolean): Template | undefined {
  return error ? (errorMessage ?? (FAILURE.test(determinant) ? message : undefined)) : message;
}

function fits(row: Verbose, { source, determinant }: Event, details: JsonObject): boolean {
  return (
    (row.determinant === ANY || row.determinant === determinant) &&
    (row.ruleId === null || row.ruleId === details.ruleId) &&
    (row.toolCode === null || row.toolCode === String(details.tool_code).toLowerCase()) &&
    row.source.matches(source, details)
  );
}

/** ConvEngine's weights, so that the same row wins. */
function score(row: Verbose): number {
  const named = (code: string, points: number): number => (code === ANY ? 0 : points);
  const scope = named(row.intent, 400) + named(row.state, 300) + named(row.determinant, 250);
  return scope + row.source.score + (row.ruleId === null ? 0 : 200) + (row.toolCode ? 150 : 0) - row.priority;
}
