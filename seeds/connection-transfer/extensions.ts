import type { JsonObject } from '../../src/engine/json.ts';
import type { PackCode } from '../../src/tools/pack-code.ts';

/** Stands in for the utility's system, by reference. */
export const transfers = new Map<string, JsonObject>();

export default {
  tasks: {
    transferTask: {
      safety: 'idempotent',
      run({ slots }, { idempotencyKey }) {
        const reference = `TR-${idempotencyKey!.slice(0, 10).toUpperCase()}`;
        transfers.set(reference, slots);
        return { reference };
      },
    },
  },
} satisfies PackCode;
