/** The places where a supposed turn can go several ways, and which of those have been taken. */
import type { Turn } from '../../../engine/index.ts';
import { TurnError } from '../../../data/turn-error.ts';
import { writeJson } from '../../../data/json.ts';

/** Ends a trial that has nothing new to find. */
export const EXPLORED = new TurnError('EXPLORED', 'Another trial has gone on from here.');

/** A turn cannot be copied at a fork, so each way is taken by running the turn again. */
export class Forks {
  /** For each trial that is still to run, the ways to take at its first forks. */
  private readonly tapes: number[][] = [[]];
  private tape: number[] = [];
  private at = 0;

  /** `seen` has the forks and the resting places that any trial has come to. */
  constructor(private readonly seen: Set<string>) {}

  /** Readies the next trial, if there is one. Depth first, so that the first to enter a cycle of rules goes round it. */
  next(): boolean {
    const tape = this.tapes.pop();
    [this.tape, this.at] = [tape ?? [], 0];
    return tape !== undefined;
  }

  /** Picks one of `count` ways. Throws `EXPLORED` if an earlier trial has come to a fork with the same description. */
  take(count: number, describe: () => string): number {
    if (this.at < this.tape.length) return this.tape[this.at++]!;
    if (!this.isNew(describe())) throw EXPLORED;
    for (let way = 1; way < count; way++) this.tapes.push([...this.tape, way]);
    return (this.tape[this.at++] = 0);
  }

  isNew(description: string): boolean {
    return this.seen.size < this.seen.add(description).size;
  }
}

/** How far the turn has got with its tools. */
export function progressOf({ pass, run, plan }: Turn): string {
  const { pending_action_result, tool_request, tool_status, mcp_status } = pass.signals;
  const calls = [pending_action_result, writeJson(tool_request), tool_status, mcp_status];
  return [pass.failedIn, pass.extractedFor, plan && pass.plannedIn === run.state, calls].join();
}

/** Where the run stands, leaving out its values. */
export function standingOf({ run, missing }: Turn): string {
  const yes = run.confirmations.at(-1)?.acceptedTurn;
  return [run.intent, run.state, run.formId, missing, yes === null, !yes, !run.stalled, !run.undoing].join();
}
