/** Where a conversation stands, for the `status` query and Temporal's Web UI. */
import {
  attentionOf,
  type ConversationState,
  type FlowRun,
  type Reply,
  type TurnResult,
} from '../engine/index.ts';
import type { Loaded, OpenTurn } from '../store/turns/load-turn.ts';
import { isSilent } from '../store/turns/save-turn.ts';
import type { Standing } from '../workflows/messages.ts';

/** The last reply goes into history, so a very long one is cut. */
const REPLY_CHARACTERS = 4000;
/** Temporal's SQL stores refuse a keyword of over 255 characters. */
const CODE_CHARACTERS = 200;

const AWAITED: Record<FlowRun['waiting']['kind'], string> = {
  nothing: 'a message',
  slots: 'an answer from the user',
  confirmation: "the user's confirmation",
  change: 'the user to say what to change',
  retry: 'the user to try again',
  check: 'the user to say whether a guess is right',
  approval: "an operator's approval",
  unknownWrite: 'a write of unknown outcome to be settled',
  callback: "a tool's callback",
};

export function storedStanding(loaded: Loaded | undefined): Standing {
  return standingOf(
    loaded?.state ?? null,
    loaded?.turn ?? 0,
    loaded?.lastReply ?? null,
    loaded?.unsettled ?? false,
  );
}

export function standingAfter(loaded: Loaded, open: OpenTurn, { state, reply }: TurnResult): Standing {
  return standingOf(state, open.number, isSilent(open, reply) ? loaded.lastReply : reply, loaded.unsettled);
}

function standingOf(
  state: ConversationState | null,
  turn: number,
  reply: Reply | null,
  unsettled: boolean,
): Standing {
  const needs: string[] = state
    ? attentionOf(state).map(({ kind }) =>
        kind === 'approval' ? AWAITED.approval : 'an operator, who has the conversation',
      )
    : [];
  if (unsettled) needs.push(AWAITED.unknownWrite);
  const run = state?.run;
  return {
    intent: run?.intent.slice(0, CODE_CHARACTERS) ?? 'UNKNOWN',
    state: run?.state.slice(0, CODE_CHARACTERS) ?? 'UNKNOWN',
    turn,
    version: run?.version || null,
    awaiting: [...new Set(needs)].join(', and ') || AWAITED[run?.waiting.kind ?? 'nothing'],
    needsAttention: needs.length > 0,
    lastReply: reply && reply.payload.value.slice(0, REPLY_CHARACTERS),
  };
}
