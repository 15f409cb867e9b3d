import type { JsonObject, PackCode } from 'turnkeep/extensions';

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
