/** End users' JWTs, which another system signs. */
import { webcrypto } from 'node:crypto';
import { createRemoteJWKSet, errors, jwtVerify, type JWTPayload, type JWTVerifyGetKey } from 'jose';
import type { Logger } from 'pino';
import { readJson } from '../../data/json.ts';
import { customer } from '../../client/message-request.ts';
import { Refusal } from '../../client/refusal.ts';
import type { Caller } from '../../engine/index.ts';
import { faultOf } from '../../telemetry/faults.ts';
import { isLoopback } from './local-callers.ts';

export interface JwtSettings {
  /** For HS256. Give this or `jwksUrl`. */
  secret?: string;
  jwksUrl?: string;
  issuer?: string;
  /** Required with `jwksUrl`. */
  audience?: string;
}

export interface VerifiedUser {
  user: Caller;
  /** Epoch milliseconds. */
  expiresAt: number;
}

/** It was once good, so its sender is not guessing. */
export class ExpiredToken extends Refusal {
  constructor() {
    super('UNAUTHORIZED', 'The token has expired.');
  }
}

const SECRET_BYTES = 32;
const SECRET_VARIETY = 8;
const PUBLIC_KEY_ALGORITHMS = [
  ...['RS', 'PS', 'ES'].flatMap((family) => [256, 384, 512].map((bits) => `${family}${bits}`)),
  'EdDSA',
  'Ed25519',
];
/** How far the issuer's clock may be ahead of ours. It applies to `nbf`, and never prolongs a token. */
const SKEW_SECONDS = 30;
const REFETCH_AFTER_MS = 5000;

export function requireSafeJwt({ secret, jwksUrl, audience }: JwtSettings): void {
  if ((secret === undefined) === (jwksUrl === undefined))
    throw new Error("To take users' tokens, set exactly one of TURNKEEP_JWT_SECRET and TURNKEEP_JWKS_URL.");
  if (secret !== undefined) {
    if (Buffer.byteLength(secret) >= SECRET_BYTES && new Set(secret).size >= SECRET_VARIETY) return;
    throw new Error(
      `TURNKEEP_JWT_SECRET could be guessed from any token. It needs ${SECRET_BYTES} or more random characters, ` +
        'such as those from "openssl rand -base64 32".',
    );
  }
  const url = URL.parse(jwksUrl!);
  const secure = url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url.hostname));
  if (!url || !secure || url.username || url.password)
    throw new Error('TURNKEEP_JWKS_URL must be an https URL with no credentials, or http on loopback.');
  if (!audience) {
    throw new Error(
      'TURNKEEP_JWKS_URL needs TURNKEEP_JWT_AUDIENCE. Without it, a token that the provider issued for any ' +
        'other application would be taken.',
    );
  }
}

/** The verifier throws a `Refusal`: 401 for a fault in the token, and 503 when it cannot tell. */
export function userVerifier(settings: JwtSettings, log: Logger): (token: string) => Promise<VerifiedUser> {
  requireSafeJwt(settings);
  const { secret, jwksUrl, issuer, audience } = settings;
  const key = secret === undefined ? publishedKeys(new URL(jwksUrl!), log) : secretKey(secret);
  const options = {
    algorithms: secret === undefined ? PUBLIC_KEY_ALGORITHMS : ['HS256'],
    requiredClaims: ['exp', 'sub'],
    clockTolerance: SKEW_SECONDS,
    issuer,
  };
  return async (token) => {
    const { payload } = await jwtVerify(token, key, options).catch((error: unknown) => {
      throw refusalFor(error);
    });
    requireAudience(payload, audience);
    return userIn(exactClaims(token));
  };
}

/** RFC 7519, 4.1.3: a token that names its audience is for nobody else. */
function requireAudience({ aud, client_id: client, token_use: use }: JWTPayload, audience?: string): void {
  if (audience === undefined) {
    if (aud !== undefined) throw invalid('it has an "aud" claim, and TURNKEEP_JWT_AUDIENCE is not set');
  } else if (aud === undefined && use === 'access') {
    // Amazon Cognito's access tokens name their application only in this claim.
    if (client !== audience) throw invalid('it has no "aud" claim, and its "client_id" is not the audience');
  } else if (![aud].flat().includes(audience)) {
    throw invalid(aud === undefined ? 'missing required "aud" claim' : 'unexpected "aud" claim value');
  }
}

/** Of a verified token. jose rounds a long integer, and a claim may be the id of the user's account. */
function exactClaims(token: string): JWTPayload {
  return readJson(Buffer.from(token.split('.')[1]!, 'base64url').toString()) as JWTPayload;
}

function userIn(claims: JWTPayload): VerifiedUser {
  const expiresAt = Number(claims.exp) * 1000;
  if (expiresAt <= Date.now()) throw new ExpiredToken();
  const [issue] = customer.safeParse({ id: claims.sub, claims }).error?.issues ?? [];
  if (issue) throw invalid(`${issue.path[0] === 'id' ? 'its "sub" claim' : 'a claim'} ${issue.message}`);
  return { user: { id: claims.sub, claims } as Caller, expiresAt };
}

function secretKey(secret: string): JWTVerifyGetKey {
  const algorithm = { name: 'HMAC', hash: 'SHA-256' };
  const key = webcrypto.subtle.importKey('raw', Buffer.from(secret), algorithm, false, ['verify']);
  return () => key;
}

function publishedKeys(url: URL, log: Logger): JWTVerifyGetKey {
  const keys = createRemoteJWKSet(url, { cooldownDuration: REFETCH_AFTER_MS });
  let warnedAt = 0;
  return (header, token) =>
    keys(header, token).catch((error: Error) => {
      if (error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JWKSMultipleMatchingKeys)
        throw error;
      if (Date.now() - warnedAt > REFETCH_AFTER_MS) {
        warnedAt = Date.now();
        log.warn({ fault: faultOf(error) }, 'The keys at TURNKEEP_JWKS_URL could not be read');
      }
      throw new Refusal(
        'UNAVAILABLE',
        'The keys that verify tokens cannot be fetched. Send the same request again shortly.',
      );
    });
}

function refusalFor(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof errors.JWTExpired) return new ExpiredToken();
  if (error instanceof errors.JWTClaimValidationFailed) return invalid(error.message);
  if (error instanceof errors.JOSEAlgNotAllowed) return invalid('its algorithm is not accepted');
  if (error instanceof errors.JWKSMultipleMatchingKeys) return invalid('it has no "kid" that names one key');
  return invalid('its signature cannot be verified');
}

function invalid(cause: string): Refusal {
  return new Refusal('UNAUTHORIZED', `The token is not valid: ${cause}.`);
}
