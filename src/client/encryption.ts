/** AES-256-GCM for everything that Turnkeep gives to Temporal. */
import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import type { DataConverter, Payload, PayloadCodec } from '@temporalio/common';
import { readJson, writeJson } from '../data/json.ts';

/** The workflow's payload converter knows this encoding too. */
const ENCRYPTED = 'binary/encrypted';
const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const KEY_ID = 'encryption-key-id';

/** The first key encrypts, and any of them decrypts. A payload that is not encrypted is passed on as it is. */
class EncryptingCodec implements PayloadCodec {
  private readonly keys: Map<string, Buffer>;
  private readonly currentId: string;

  constructor(keys: Buffer[]) {
    this.keys = new Map(keys.map((key) => [idOf(key), key]));
    this.currentId = idOf(keys[0]!);
  }

  async encode(payloads: Payload[]): Promise<Payload[]> {
    return payloads.map((payload) => this.encrypt(payload));
  }

  async decode(payloads: Payload[]): Promise<Payload[]> {
    return payloads.map((payload) =>
      label(payload, 'encoding') === ENCRYPTED ? this.decrypt(payload) : payload,
    );
  }

  /** The plain text is the payload's metadata as one line of JSON, and then its data. */
  private encrypt({ metadata, data }: Payload): Payload {
    const labels = Object.entries(metadata ?? {}).map(([name, value]) => [
      name,
      Buffer.from(value).toString('base64'),
    ]);
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.keys.get(this.currentId)!, nonce);
    const sealed = [cipher.update(`${writeJson(labels)}\n`), cipher.update(data ?? ''), cipher.final()];
    return {
      metadata: { encoding: Buffer.from(ENCRYPTED), [KEY_ID]: Buffer.from(this.currentId) },
      data: Buffer.concat([nonce, ...sealed, cipher.getAuthTag()]),
    };
  }

  private decrypt(payload: Payload): Payload {
    const id = label(payload, KEY_ID);
    const key = this.keys.get(id);
    if (!key) {
      throw new Error(
        `A payload needs the key with id "${id.slice(0, 32)}", which TURNKEEP_ENCRYPTION_KEYS lacks.`,
      );
    }
    const plain = open(key, payload.data ?? new Uint8Array());
    const lineEnd = plain.indexOf('\n');
    const labels = readJson(plain.toString('utf8', 0, lineEnd)) as [string, string][];
    return {
      metadata: Object.fromEntries(labels.map(([name, value]) => [name, Buffer.from(value, 'base64')])),
      data: plain.subarray(lineEnd + 1),
    };
  }
}

function open(key: Buffer, data: Uint8Array): Buffer {
  try {
    const decipher = createDecipheriv(CIPHER, key, data.subarray(0, NONCE_BYTES), {
      authTagLength: TAG_BYTES,
    });
    decipher.setAuthTag(data.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(data.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
  } catch (cause) {
    throw new Error('A payload could not be decrypted: it has been changed or cut short.', { cause });
  }
}

function label({ metadata }: Payload, name: string): string {
  return Buffer.from(metadata?.[name] ?? []).toString();
}

function idOf(key: Buffer): string {
  return createHash('sha256').update(key).digest('hex').slice(0, 12);
}

/** Undefined when TURNKEEP_ENCRYPTION_KEYS is not set. An error never quotes a key. */
export function encryptionFromEnv(env: NodeJS.ProcessEnv): DataConverter | undefined {
  const listed = env.TURNKEEP_ENCRYPTION_KEYS?.trim();
  if (!listed) return undefined;
  const texts = listed.split(/[\s,]+/).filter(Boolean);
  const keys = (texts.length > 0 ? texts : [listed]).map((text, index) => {
    if (/^[0-9a-f]{64}$/i.test(text)) return Buffer.from(text, 'hex');
    if (/^[\w+/-]{43}=?$/.test(text)) return Buffer.from(text, 'base64');
    throw new Error(
      `Key ${index + 1} of TURNKEEP_ENCRYPTION_KEYS is not 32 bytes in base64 or hex. ` +
        'Make one with "openssl rand -base64 32".',
    );
  });
  return {
    payloadCodecs: [new EncryptingCodec(keys)],
    failureConverterPath: fileURLToPath(new URL('./failure-converter.js', import.meta.url)),
  };
}
