import { randomBytes } from 'node:crypto';
import type { Database } from '../connection/database.ts';

/** 256 random bits, made by whoever asks first. The update makes the loser of that race read the winner's. */
export async function sharedKey(database: Database, purpose: string): Promise<Buffer> {
  const [row] = await database.query<{ key: string }>(
    `insert into ce_shared_key as k (purpose, key) values ($1, $2)
     on conflict (purpose) do update set key = k.key returning key`,
    [purpose, randomBytes(32).toString('base64url')],
  );
  return Buffer.from(row!.key, 'base64url');
}
