import { SignJWT } from 'jose';

export const SECRET = 'only-for-tests-0123456789-abcdefghijklmnop';
export const KEYS = { app: ['app-key'], admin: ['admin-key'], jwt: { secret: SECRET } };

export const bearer = (credential: string) => ({ authorization: `Bearer ${credential}` });
export const APP = bearer('app-key');
export const ADMIN = bearer('admin-key');

export const inSeconds = (seconds: number) => Math.floor(Date.now() / 1000) + seconds;

/** Good for ten minutes, unless the claims say otherwise. */
export function signed(claims: object, key: any = Buffer.from(SECRET), header = { alg: 'HS256' } as any) {
  return new SignJWT({ exp: inSeconds(600), ...claims }).setProtectedHeader(header).sign(key);
}

export const asUser = async (sub: string, claims = {}) => bearer(await signed({ sub, ...claims }));
