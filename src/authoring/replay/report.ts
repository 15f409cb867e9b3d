import { writeJson, type Json } from '../../data/json.ts';
import type { Difference, ShownCall } from './recorded-calls.ts';
import type { ChangedTurn, ConversationReport } from './replay.ts';

export class Summary {
  conversations = 0;
  turns = 0;
  changedConversations = 0;
  changedTurns = 0;
  notReplayedTurns = 0;

  add({ turns, changes, notReplayed }: ConversationReport): void {
    this.conversations++;
    this.turns += turns;
    this.changedConversations += Math.sign(changes.length);
    this.changedTurns += changes.length;
    if (notReplayed) this.notReplayedTurns += turns - notReplayed.fromTurn + 1;
  }

  toString(): string {
    if (this.conversations === 0) return 'There is no stored conversation to replay.';
    const replayed = `Replayed ${this.turns - this.notReplayedTurns} of ${count(this.turns, 'turn')} in ${count(this.conversations, 'conversation')}.`;
    if (this.changedTurns === 0) return `${replayed} None would change.`;
    return `${replayed} ${count(this.changedTurns, 'turn')} in ${count(this.changedConversations, 'conversation')} would change.`;
  }
}

export function formatConversation({ conversationId, changes, notReplayed }: ConversationReport): string {
  const rest = notReplayed
    ? [`  Not replayed from turn ${notReplayed.fromTurn}: ${notReplayed.reason}.`]
    : [];
  return [conversationId, ...changes.flatMap(turnLines), ...rest, ''].join('\n');
}

function turnLines({ turn, message, differences, wouldCall, missedDeadline }: ChangedTurn): string[] {
  const lines = differences.flatMap(differenceLines);
  if (wouldCall) {
    const reworded = differences.some(({ what }) => what.startsWith('prompt to '));
    lines.push(
      `Would call ${describeCall(wouldCall)}. ${reworded ? 'The prompt differs, so no' : 'No'} answer to that is recorded.`,
    );
  }
  if (missedDeadline) lines.push(`A deadline would pass first, at ${missedDeadline}.`);
  return [`  turn ${turn}: ${quoted(message)}`, ...lines.map((line) => `    ${line}`)];
}

function differenceLines({ what, before, after }: Difference): string[] {
  const side = (sign: string, value: Json): string[] => {
    const items = what === 'calls' ? (value as unknown as ShownCall[]).map(describeCall) : [quoted(value)];
    return (items.length > 0 ? items : ['none']).map((item) => `  ${sign} ${item}`);
  };
  return [what, ...side('-', before), ...side('+', after)];
}

function describeCall({ name, args }: ShownCall): string {
  return args ? `${name} with ${quoted(args)}` : `the model to ${name}`;
}

/** A user's text must not steer the terminal, and JSON leaves the C1 controls as they are. */
function quoted(value: Json): string {
  return writeJson(value).replace(
    /\p{Cc}/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}
