import { EffectError } from '../../effects/effects.ts';

/** A call that was never sent, and that would fail the same way again. */
export function notSent(code: string, message: string): EffectError {
  return new EffectError({ code, message }, { retryable: false, impact: 'none' });
}

/** An answer came and is of no use. A write may well have been made. */
export function unusableResult(message: string): EffectError {
  return new EffectError({ code: 'INVALID_TOOL_RESULT', message }, { retryable: false, impact: 'unknown' });
}

export function tooLarge(): EffectError {
  return unusableResult('The result is over the limit of 256 KB.');
}
