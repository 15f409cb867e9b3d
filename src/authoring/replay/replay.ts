/** Runs stored conversations against a candidate, and tells what would change. */
import { LRUCache } from 'lru-cache';
import { compileConfig } from '../../config-repo/compile/compile-config.ts';
import type { Config, Extensions } from '../../engine/index.ts';
import { turnsOf, type Reader, type RecordedTurn } from './reads.ts';
import { isSame, obstacleIn, Rerun, type Comparison, type Sources } from './rerun.ts';

export interface Candidate {
  config: Config;
  extensions: Extensions;
}

export type ChangedTurn = Comparison & { turn: number; message: string };

export interface ConversationReport {
  conversationId: string;
  turns: number;
  changes: ChangedTurn[];
  notReplayed?: { fromTurn: number; reason: string };
}

/** One report for each conversation, as soon as it is done. */
export async function* replayAll(
  reader: Reader,
  ids: string[],
  { config, extensions }: Candidate,
): AsyncGenerator<ConversationReport> {
  const versions = new LRUCache<number, Config>({
    max: 16,
    fetchMethod: async (version) => compileConfig(await reader('version', { version }), version),
  });
  const candidate: Sources = { reader, extensions, config: () => Promise.resolve(config) };
  const published: Sources = { reader, extensions, config: (version) => versions.forceFetch(version) };
  let open: Replay | undefined;
  for await (const turn of turnsOf(reader, ids)) {
    if (open?.report.conversationId !== turn.conversationId) {
      if (open) yield open.report;
      open = new Replay(turn.conversationId, candidate, published);
    }
    await open.add(turn);
  }
  if (open) yield open.report;
}

class Replay {
  readonly report: ConversationReport;
  private readonly rerun: Rerun;
  private incomplete = false;
  private ended: string | undefined;
  private strays: Promise<number> | undefined;

  constructor(
    conversationId: string,
    candidate: Sources,
    private readonly published: Sources,
  ) {
    this.report = { conversationId, turns: 0, changes: [] };
    this.rerun = new Rerun(candidate);
  }

  async add(turn: RecordedTurn): Promise<void> {
    this.report.turns++;
    if (this.report.notReplayed) return;
    const reason = this.ended ?? obstacleIn(turn) ?? (await this.compare(turn));
    if (reason) this.report.notReplayed = { fromTurn: turn.number, reason };
  }

  /** Gives a reason where the turn differs through no doing of the candidate. */
  private async compare(turn: RecordedTurn): Promise<string | undefined> {
    this.incomplete ||= turn.incomplete;
    const found = await this.rerun.next(turn);
    if (isSame(found)) return undefined;
    const doubt = found.missedDeadline
      ? 'its message overtook a deadline that was due'
      : this.incomplete && 'it depends on inputParams that were not stored';
    if (doubt && (await (this.strays ??= this.firstStray())) <= turn.number) return doubt;
    this.report.changes.push({ turn: turn.number, message: describeMessage(turn), ...found });
    if (found.wouldCall) this.ended = `turn ${turn.number} has a call with no recorded answer`;
    if (found.missedDeadline) this.ended = `a deadline would pass before turn ${turn.number}`;
    return undefined;
  }

  /** The first turn that not even its own published version reproduces. */
  private async firstStray(): Promise<number> {
    const control = new Rerun(this.published);
    for await (const turn of turnsOf(this.published.reader, [this.report.conversationId]))
      if (obstacleIn(turn) || !isSame(await control.next(turn))) return turn.number;
    return Infinity;
  }
}

function describeMessage({ content: { text, event, choiceId, reset } }: RecordedTurn): string {
  if (event)
    return event.kind === 'settled' ? `(${event.tool} settled as ${event.outcome})` : `(${event.kind})`;
  return text || (choiceId ? `(choice ${choiceId})` : reset ? '(reset)' : '');
}
