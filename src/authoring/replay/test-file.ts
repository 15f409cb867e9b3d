import { stringify } from 'yaml';
import { turnsOf, type Reader, type RecordedTurn } from './reads.ts';
import { testOf } from './to-test.ts';

export interface TestFile {
  yaml: string;
  notes: string[];
  /** How many of the conversation's turns it holds, and how many there are. */
  written: number;
  turns: number;
}

export async function testFileOf(reader: Reader, conversationId: string): Promise<TestFile> {
  const turns: RecordedTurn[] = [];
  const ids = await reader('conversations', { ids: [conversationId], last: 0 });
  for await (const turn of turnsOf(reader, ids)) turns.push(turn);
  const { test, notes } = testOf(turns);
  const text = stringify(
    { tests: [test] },
    { aliasDuplicateObjects: false, lineWidth: 0, compat: 'yaml-1.1' },
  );
  const yaml = notes.map((note) => `# ${note}\n`).join('') + text;
  return { yaml, notes, written: test.turns.length, turns: turns.length };
}
