/** An EventSource can send no header, so its credential goes in the URL: it is narrow, brief and unreadable. */
import { EncryptJWT, errors, jwtDecrypt } from 'jose';
import { Refusal } from '../../client/refusal.ts';
import type { Database } from '../../store/connection/database.ts';
import { sharedKey } from '../../store/operations/shared-keys.ts';
import { ExpiredToken } from '../auth/user-tokens.ts';

export interface StreamGrant {
  conversationId: string;
  /** The stream has what an end user sees, and only while the conversation is this owner's. Default: all. */
  owner?: string;
  /** Epoch milliseconds. */
  expiresAt: number;
}

const HEADER = { alg: 'dir', enc: 'A256GCM' };

export class StreamTokens {
  private key?: Buffer;

  constructor(
    private readonly database: Database,
    readonly lifetimeMs = 300_000,
  ) {}

  async mint({ expiresAt, ...grant }: StreamGrant): Promise<string> {
    return await new EncryptJWT(grant)
      .setProtectedHeader(HEADER)
      .setExpirationTime(expiresAt / 1000)
      .encrypt(await this.sharedKey());
  }

  /** Throws a `Refusal`. */
  async read(token: string): Promise<StreamGrant> {
    const options = { keyManagementAlgorithms: [HEADER.alg], contentEncryptionAlgorithms: [HEADER.enc] };
    const { payload } = await jwtDecrypt<StreamGrant>(token, await this.sharedKey(), options).catch(
      (error: unknown) => {
        if (error instanceof errors.JWTExpired) throw new ExpiredToken();
        throw new Refusal('UNAUTHORIZED', 'This is not a stream token that Turnkeep gave out.');
      },
    );
    const expiresAt = payload.exp! * 1000;
    // The library compares whole seconds.
    if (expiresAt <= Date.now()) throw new ExpiredToken();
    return { conversationId: payload.conversationId, owner: payload.owner, expiresAt };
  }

  private async sharedKey(): Promise<Buffer> {
    return (this.key ??= await sharedKey(this.database, 'stream-token'));
  }
}
