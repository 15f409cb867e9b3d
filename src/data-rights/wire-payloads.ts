/** Payloads as Temporal writes them in JSON, with all bytes in base64. */
import type { Payload, PayloadCodec } from '@temporalio/common';
import { z } from 'zod';

const bytes = z.string().regex(/^[\w+/=-]*$/, 'must be base64');

export const wirePayload = z.object({
  metadata: z.record(z.string(), bytes).nullish(),
  data: bytes.nullish(),
});
export type WirePayload = z.infer<typeof wirePayload>;

export async function encodeWire(codec: PayloadCodec, payloads: WirePayload[]): Promise<WirePayload[]> {
  return (await codec.encode(payloads.map(fromWire))).map(toWire);
}

export async function decodeWire(codec: PayloadCodec, payloads: WirePayload[]): Promise<WirePayload[]> {
  return (await codec.decode(payloads.map(fromWire))).map(toWire);
}

function fromWire({ metadata, data }: WirePayload): Payload {
  const read = (text: string): Buffer => Buffer.from(text, 'base64');
  const labels = Object.entries(metadata ?? {}).map(([name, value]) => [name, read(value)] as const);
  return { metadata: Object.fromEntries(labels), data: read(data ?? '') };
}

function toWire({ metadata, data }: Payload): WirePayload {
  const write = (value: Uint8Array): string => Buffer.from(value).toString('base64');
  const labels = Object.entries(metadata ?? {}).map(([name, value]) => [name, write(value)] as const);
  return { metadata: Object.fromEntries(labels), data: data ? write(data) : '' };
}
