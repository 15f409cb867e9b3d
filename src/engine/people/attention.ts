import type { JsonObject } from '../json.ts';
import type { ConversationState } from '../state.ts';

export function attentionOf(_state: ConversationState): JsonObject[] {
  return [];
}
