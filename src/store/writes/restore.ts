/**
 * A restore forgets the writes made since the backup. So in each conversation that could have made one, a write is
 * held as unknown, and not sent, until an operator has looked for it on the other side.
 */
import type { Database } from '../connection/database.ts';
import { AWAITING } from '../turns/load-turn.ts';

const UNSETTLED = `exists (
  select from ce_effect e where e.conversation_id = c.conversation_id and status in ('started', 'unknown'))`;

const HOLD = `
  with held as (
    update ce_conversation c set restored_turn = accepted
    where accepted > turn or ${AWAITING} <> 'nothing'
      or json_array_length(state_json -> 'stack') > 0 or ${UNSETTLED}
    returning conversation_id, accepted > turn as open
  ), doubted as (
    update ce_effect set reviewed = false where reviewed and conversation_id in (select conversation_id from held)
  )
  select count(*)::int as conversations, (count(*) filter (where open))::int as "openTurns" from held`;

const RELEASE = `
  with released as (
    update ce_conversation c set restored_turn = null where restored_turn <= turn and not ${UNSETTLED} returning 1
  ), counted as (select count(*)::int as released from released)
  select released, (select count(*)::int from ce_conversation where restored_turn is not null) - released as kept
  from counted`;

export interface Held {
  conversations: number;
  /** How many of them have a message that the backup had not answered. */
  openTurns: number;
}

export interface Released {
  released: number;
  kept: number;
}

/** Holds every conversation that has an open turn, a run under way or an unsettled write. */
export async function holdAfterRestore(database: Database): Promise<Held> {
  return (await database.query<Held>(HOLD))[0]!;
}

/** Ends the hold, but not on a turn that the backup left open, or on a write that waits for its review. */
export async function releaseHold(database: Database): Promise<Released> {
  return (await database.query<Released>(RELEASE))[0]!;
}
