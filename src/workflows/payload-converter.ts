import { defaultPayloadConverter, type Payload, type PayloadConverter } from '@temporalio/workflow';

export const UNDECODABLE = Symbol.for('turnkeep.undecodable');

/** The default converter throws before a signal's handler runs, which would block the conversation for good. */
export const payloadConverter: PayloadConverter = {
  toPayload: (value) => defaultPayloadConverter.toPayload(value),
  fromPayload<T>(payload: Payload): T {
    try {
      return defaultPayloadConverter.fromPayload<T>(payload);
    } catch {
      return UNDECODABLE as T;
    }
  },
};
