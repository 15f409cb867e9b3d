/** Works out who sent a request. */
import { createHash, timingSafeEqual } from 'node:crypto';
import type { Logger } from 'pino';
import { Refusal } from '../../client/refusal.ts';
import type { StreamGrant } from '../stream/stream-tokens.ts';
import { userVerifier, type JwtSettings, type VerifiedUser } from './user-tokens.ts';

export interface Keys {
  app: string[];
  admin: string[];
  /** How end users' tokens are verified. Default: none is taken. */
  jwt?: JwtSettings;
}

export type Principal =
  /** Whoever reaches a gateway that has no authentication. */
  | { role: 'local' }
  | { role: 'app' | 'admin'; fingerprint: string }
  | ({ role: 'user' } & VerifiedUser)
  | ({ role: 'stream' } & StreamGrant);

const JWT_FORM = /^[\w-]+\.[\w-]+\.[\w-]*$/;

export function hasCredentials({ app, admin, jwt }: Keys): boolean {
  return app.length + admin.length > 0 || jwt !== undefined;
}

/** The reader takes an Authorization header, and throws a `Refusal`. */
export function bearerReader(keys: Keys, log: Logger): (header: string | undefined) => Promise<Principal> {
  const known = (['admin', 'app'] as const).flatMap((role) =>
    keys[role].map(digest).map((hash) => ({ hash, role, fingerprint: hash.toString('hex', 0, 6) })),
  );
  const verify = keys.jwt && userVerifier(keys.jwt, log);
  const noun = verify ? 'key or token' : 'key';
  return async (header = '') => {
    const bearer = /^Bearer +(.+)$/i.exec(header)?.[1];
    if (!bearer) throw new Refusal('UNAUTHORIZED', `Send a ${noun} as "Authorization: Bearer KEY".`);
    const given = digest(bearer);
    const [key] = known.filter(({ hash }) => timingSafeEqual(hash, given));
    if (key) return { role: key.role, fingerprint: key.fingerprint };
    if (verify && JWT_FORM.test(bearer)) return { role: 'user', ...(await verify(bearer)) };
    throw new Refusal('UNAUTHORIZED', `The ${noun} is not known.`);
  };
}

function digest(key: string): Buffer {
  return createHash('sha256').update(key).digest();
}
