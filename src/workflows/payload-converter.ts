import { defaultPayloadConverter, type Payload, type PayloadConverter } from '@temporalio/workflow';
import { readJson, writeJson } from '../data/json.ts';

export const UNDECODABLE = Symbol.for('turnkeep.undecodable');

/** The default converter throws before a signal's handler runs, which would block the conversation for good. */
export const payloadConverter: PayloadConverter = {
  toPayload(value: unknown): Payload {
    try {
      return defaultPayloadConverter.toPayload(value);
    } catch {
      // Whatever was read below may be passed on, and the default converter throws at a long integer.
      const encoder = new TextEncoder();
      return { metadata: { encoding: encoder.encode('json/plain') }, data: encoder.encode(writeJson(value)) };
    }
  },
  fromPayload<T>(payload: Payload): T {
    const encoding = String.fromCharCode(...(payload.metadata?.encoding?.subarray(0, 32) ?? []));
    // Only a worker with no key gets this far. It fails its task, and leaves the message for one that has the key.
    if (encoding === 'binary/encrypted')
      throw new Error('A payload is encrypted, and this worker has no TURNKEEP_ENCRYPTION_KEYS.');
    try {
      // A signal's `inputParams` may hold a long integer, which the default converter would round.
      if (encoding === 'json/plain') return readJson(new TextDecoder().decode(payload.data!)) as T;
      return defaultPayloadConverter.fromPayload<T>(payload);
    } catch {
      return UNDECODABLE as T;
    }
  },
};
