/** Shows the user how far a tool or task has got, in the shape of the engine's own progress events. */
import { concealedIn, Masker } from '../engine/index.ts';
import { storableText, type JsonObject } from '../data/json.ts';
import { auditWhileOpen } from '../store/records/audit.ts';
import type { PendingEffect } from '../store/turns/load-turn.ts';
import type { Progress } from '../connectors/tools/toolbox.ts';
import type { Services } from './services.ts';

/** The gap grows with each row, so that the cap lasts for the longest call allowed. */
const FIRST_GAP_MS = 250;
const GAP_GROWTH = 1.25;
const MOST_ROWS = 40;
const TEXT_CHARACTERS = 500;

/** Of the reports within one gap, the latest is shown. One that cannot be stored is dropped. */
export async function showingProgress<T>(
  { database }: Pick<Services, 'database'>,
  effect: PendingEffect,
  call: (report: (progress: Progress) => void) => Promise<T>,
): Promise<T> {
  let rows = 0;
  let latest: Progress | undefined;
  let gap: NodeJS.Timeout | undefined;
  let stored: Promise<unknown> = Promise.resolve();
  const flush = (): void => {
    gap = undefined;
    if (!latest || rows >= MOST_ROWS) return;
    const event = { stage: 'VERBOSE', payload: payloadOf(effect, latest) };
    stored = stored.then(() => auditWhileOpen(database, effect, event)).catch(() => {});
    latest = undefined;
    gap = setTimeout(flush, FIRST_GAP_MS * GAP_GROWTH ** rows++);
  };
  try {
    return await call((progress) => {
      latest = progress;
      if (!gap) flush();
    });
  } finally {
    rows = MOST_ROWS;
    clearTimeout(gap);
    await stored;
  }
}

function payloadOf({ conversationId, request }: PendingEffect, report: Progress): JsonObject {
  const { progress = null, total = null, message } = report;
  const share = progress !== null && total ? `${Math.round((100 * progress) / total)}%` : '…';
  const concealed = concealedIn(request);
  // Masked before it is cut, or the start of a value would be left.
  const said = message && concealed ? new Masker(concealed).text(message) : message;
  const text = storableText((said || share).slice(0, TEXT_CHARACTERS));
  const names = { stepName: 'ToolCall', determinant: 'TOOL_PROGRESS' };
  return {
    verboseId: null,
    ruleId: null,
    toolCode: request.name,
    ...names,
    eventType: 'VERBOSE_PROGRESS',
    level: 'INFO',
    text,
    message: text,
    errorMessage: null,
    metadata: {
      conversationId,
      ...names,
      severity: 'INFO',
      theme: 'progress',
      icon: 'spark',
      progress,
      total,
    },
  };
}
