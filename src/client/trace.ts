/** ConvEngine's audit and trace shapes, built from audit rows and each turn's timings. */
import { z } from 'zod';
import { writeJson } from '../data/json.ts';
import type { StepTiming } from '../engine/index.ts';
import type { AuditRow, TimedTurn } from '../store/records/audit.ts';

const event = { auditId: z.int(), stage: z.string(), createdAt: z.string(), turn: z.int().nullable() };
const stage = z.object({ ...event, payload: z.unknown() });
const step = z.object({
  turn: z.int(),
  step: z.string(),
  stepClass: z.string(),
  sourceFile: z.null(),
  status: z.enum(['RUNNING', 'OK', 'ERROR']),
  startedAt: z.string(),
  endedAt: z.string().nullable(),
  durationMs: z.number().nullable(),
  error: z.string().nullable(),
  stages: z.array(stage),
});

export const auditEntry = z.object({
  ...event,
  conversationId: z.string(),
  step: z.string().nullable(),
  payloadJson: z.string(),
});
export const trace = z.object({ conversationId: z.string(), steps: z.array(step), stages: z.array(stage) });

export type AuditEntry = z.infer<typeof auditEntry>;
export type Trace = z.infer<typeof trace>;

export function auditEntryFrom(conversationId: string, row: AuditRow): AuditEntry {
  const { payload, ...rest } = stageFrom(row);
  return { ...rest, conversationId, step: row.step, payloadJson: writeJson(payload) };
}

export function traceFrom(conversationId: string, rows: AuditRow[], turns: TimedTurn[]): Trace {
  const stepsByTurn = new Map(turns.map((turn) => [turn.turn, { steps: stepsOf(turn), reached: 0 }]));
  const stages = rows.map((row) => {
    const entry = stageFrom(row);
    const turn = stepsByTurn.get(row.turn ?? 0);
    // A step may run several times in a turn. Rows are in order, but for progress in a pack with sensitive slots,
    // which is stored before the turn's other rows.
    const find = (from: number): number =>
      turn?.steps.findIndex(({ step }, at) => at >= from && step === row.step) ?? -1;
    const onward = find(turn?.reached ?? 0);
    const index = onward >= 0 ? onward : find(0);
    if (turn && index >= 0) turn.steps[(turn.reached = index)]?.stages.push(entry);
    return entry;
  });
  return { conversationId, steps: [...stepsByTurn.values()].flatMap(({ steps }) => steps), stages };
}

export function stageFrom({ auditId, stage, createdAt, turn, payload }: AuditRow): Trace['stages'][number] {
  return { auditId, stage, createdAt: new Date(createdAt).toISOString(), turn, payload };
}

function stepsOf({ turn, startedAt, timings, saveMs }: TimedTurn): Trace['steps'] {
  const all: StepTiming[] = [
    { step: 'LoadOrCreateConversationStep', status: 'OK', durationMs: timings.loadMs },
    ...timings.steps.map((timing, index) => ({
      ...timing,
      durationMs: timing.durationMs + (timings.waitsMs[index] ?? 0),
    })),
  ];
  if (saveMs !== null) all.push({ step: 'PersistConversationStep', status: 'OK', durationMs: saveMs });
  let clock = startedAt;
  return all.map(({ step, status, durationMs, error }) => {
    const began = clock;
    clock += durationMs;
    const ended = status !== 'RUNNING';
    return {
      turn,
      step,
      stepClass: step,
      sourceFile: null,
      status,
      startedAt: new Date(began).toISOString(),
      endedAt: ended ? new Date(clock).toISOString() : null,
      durationMs: ended ? Math.round(durationMs * 100) / 100 : null,
      error: error ?? null,
      stages: [],
    };
  });
}
