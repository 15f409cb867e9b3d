import { defaultPayloadConverter, type Payload, type PayloadConverter } from '@temporalio/workflow';

export const UNDECODABLE = Symbol.for('turnkeep.undecodable');

/** The default converter throws before a signal's handler runs, which would block the conversation for good. */
export const payloadConverter: PayloadConverter = {
  toPayload: (value) => defaultPayloadConverter.toPayload(value),
  fromPayload<T>(payload: Payload): T {
    // Only a worker with no key gets this far. It fails its task, and leaves the message for one that has the key.
    if (String.fromCharCode(...(payload.metadata?.encoding?.subarray(0, 32) ?? [])) === 'binary/encrypted')
      throw new Error('A payload is encrypted, and this worker has no TURNKEEP_ENCRYPTION_KEYS.');
    try {
      return defaultPayloadConverter.fromPayload<T>(payload);
    } catch {
      return UNDECODABLE as T;
    }
  },
};
