import { isDeepStrictEqual } from 'node:util';
import type { Violation } from './check.ts';
import type { UserRecord, Values, Write } from './evidence.ts';
import type { Scenario } from './scenario.ts';
import { YESES } from './script.ts';

/** A user who was at work between the backup and the loss of the database. */
export interface Overtaken {
  before: UserRecord;
  /** What the backup had of their conversation. */
  inBackup: 'nothing' | 'no open run' | 'an open run';
  /** In the same conversation, after the restore. Absent if they had finished. */
  after?: UserRecord;
  /** In a new conversation, where the old one offered no way on. */
  anew?: UserRecord;
}

export interface Repeat {
  conversationId: string;
  detail: string;
  why: string;
}

const WHY: Record<Overtaken['inBackup'], string> = {
  nothing: 'The conversation began after the backup, and was lost whole.',
  'no open run': 'The run began after the backup, and was lost whole.',
  'an open run': 'The backup had the run at an earlier step.',
};

/** The values that were shown to the user, and that they answered with a yes. */
export function agreedIn({ sent, heard }: UserRecord, { shown }: Pick<Scenario, 'shown'>): Values[] {
  return sent
    .filter(({ text }) => YESES.includes(text))
    .flatMap(({ inReplyTo }) => shown(heard.find(({ turn }) => turn === inReplyTo)?.text ?? '') ?? []);
}

/**
 * A restore loses messages by its nature, so only the writes are judged. One repeat is out of Turnkeep's sight: the
 * one that a user asks for and confirms in a new conversation. It is reported, and any other is a violation.
 */
export function checkOvertaken(
  { before, inBackup, after, anew }: Overtaken,
  writes: Write[],
  scenario: Pick<Scenario, 'shown' | 'confirmed'>,
): { repeats: Repeat[]; violations: Violation[] } {
  const { conversationId } = before;
  const repeats: Repeat[] = [];
  const violations: Violation[] = [after, anew].flatMap((record) =>
    record?.gaveUp ? { kind: 'stuck conversation' as const, conversationId, detail: record.gaveUp } : [],
  );
  const agreed = [before, after, anew].flatMap((record) => (record ? agreedIn(record, scenario) : []));
  const askedAnew = anew ? scenario.confirmed(anew) : [];
  for (const write of writes) {
    const same = (values: Values) => isDeepStrictEqual(values, write.values);
    const twins = writes.filter(({ values }) => same(values));
    const detail = `${write.reference} repeats ${twins[0]!.reference}.`;
    const yes = askedAnew.find(({ values }) => same(values));
    if (write === twins[0]) {
      const unconfirmed = `${write.reference} has ${JSON.stringify(write.values)}.`;
      if (!agreed.some(same))
        violations.push({ kind: 'unconfirmed write', conversationId, detail: unconfirmed });
    } else if (yes && write === twins.find(({ at }) => at >= yes.at)) {
      const why = `${WHY[inBackup]} Its user never heard the outcome, and confirmed it again in a new one.`;
      repeats.push({ conversationId, detail, why });
    } else violations.push({ kind: 'duplicate write', conversationId, detail });
  }
  return { repeats, violations };
}
