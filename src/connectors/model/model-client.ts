import type { ModelRequest } from '../../effects/effects.ts';

export interface Completion {
  text: string;
  promptTokens?: number;
  completionTokens?: number;
}

export interface ModelClient {
  provider: string;
  model: string;
  /** One attempt. Throws `EffectError`, which says whether another may help. */
  complete(request: ModelRequest, signal: AbortSignal): Promise<Completion>;
}
