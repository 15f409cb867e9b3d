import type { PackCode } from 'turnkeep/extensions';

/** Stands in for the payment provider. */
export const cancelledOrders = new Set<string>();

export default {
  tasks: {
    stripeCancelTask: {
      safety: 'idempotent',
      run({ slots }) {
        cancelledOrders.add(String(slots.orderNumber));
      },
    },
  },
} satisfies PackCode;
