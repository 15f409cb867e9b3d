/** The playground's conversation outlives a reload, and a visit to another page. */
import { newId } from '../api.ts';

const NAME = 'turnkeep.playground';

export interface Remembered {
  id: string;
  /** Where it last stood, for the Flow page. */
  place?: { intent: string; state: string; version: number | null };
}

export function remembered(): Remembered | null {
  return JSON.parse(sessionStorage.getItem(NAME) ?? 'null') as Remembered | null;
}

export function remember(playground: Remembered): void {
  sessionStorage.setItem(NAME, JSON.stringify(playground));
}

export function newConversationId(): string {
  return `playground-${newId()}`;
}
