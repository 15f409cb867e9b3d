import type { Database } from '../store/connection/database.ts';
import { readOwner } from '../store/turns/owners.ts';
import { Refusal } from './refusal.ts';

/** It says neither whose the conversation is, nor whether it is anybody's. */
export function notYours(): Refusal {
  return new Refusal('FORBIDDEN', 'This conversation is not yours.');
}

/** A conversation that does not exist yet may still become the owner's. */
export function requireOwn(actual: string | undefined, owner: string): void {
  if ((actual ?? owner) !== owner) throw notYours();
}

/**
 * Refuses a conversation that exists and is not the owner's. It only chooses the answer: what keeps rows from
 * a stranger is the condition in each read.
 */
export async function refuseStranger(
  database: Database,
  conversationId: string,
  owner: string | undefined,
): Promise<void> {
  if (owner !== undefined) requireOwn(await readOwner(database, conversationId), owner);
}
