/** How an attempt at a call ends: with the effect's outcome, or with the engine's refusal to make it. */
import type { Outcome } from '../../effects/effects.ts';

export type CallResult =
  | Outcome
  /** A write that the user has not agreed to, with these values, lately. */
  | { kind: 'unconfirmed' }
  /** A write that waits for an approval. */
  | { kind: 'denied' };

export type CallFault = Exclude<CallResult, { kind: 'succeeded' }>;

export function describeFault(fault: CallFault): string {
  switch (fault.kind) {
    case 'failed':
      return fault.error.message;
    case 'unknown':
      return 'The write may have been sent, and has no recorded answer.';
    case 'blocked':
      return 'An earlier write by this tool has an unknown outcome.';
    case 'unconfirmed':
      return 'The user has not confirmed this write.';
    case 'denied':
      return 'The write needs an approval.';
  }
}
