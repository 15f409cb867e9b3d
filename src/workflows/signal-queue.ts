import { workflowInfo } from '@temporalio/workflow';
import { writeJson } from '../data/json.ts';
import { MAX_BODY_BYTES, type ReceivedSignal } from './messages.ts';
import { UNDECODABLE } from './payload-converter.ts';

const BATCH_SIGNALS = 100;
/** Escaped and encoded, a batch of this many characters stays well under Temporal's 2 MB for a payload. */
const BATCH_CHARACTERS = MAX_BODY_BYTES;

/** Signals that `advanceTurn` has not yet seen. Nothing that a sender puts in one can make this throw. */
export class SignalQueue {
  private readonly waiting: ReceivedSignal[] = [];
  private received = 0;

  get isEmpty(): boolean {
    return this.waiting.length === 0;
  }

  add(argument: unknown): void {
    this.waiting.push({ key: `${workflowInfo().runId}/${++this.received}`, ...asText(argument) });
  }

  takeBatch(): ReceivedSignal[] {
    let characters = 0;
    const end = this.waiting.findIndex((signal, index) => {
      characters += 'json' in signal ? signal.json.length : 0;
      return index === BATCH_SIGNALS || characters > BATCH_CHARACTERS;
    });
    return this.waiting.splice(0, end === -1 ? this.waiting.length : end);
  }
}

function asText(argument: unknown): { json: string } | { problem: string } {
  if (argument === UNDECODABLE) return { problem: 'The signal could not be decoded. Send one JSON object.' };
  try {
    const json = writeJson(argument ?? null);
    return json.length <= MAX_BODY_BYTES ? { json } : { problem: 'The signal is larger than 256 KB.' };
  } catch {
    return { problem: 'The signal is nested too deeply.' };
  }
}
