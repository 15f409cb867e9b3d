import type { Auth } from '../../../config-repo/packs/connections.ts';
import { EffectError } from '../../../effects/effects.ts';
import { isObject } from '../../../data/json.ts';
import type { Environment } from '../environment.ts';
import { jsonOf } from './response.ts';

type OAuth = Extract<Auth, { type: 'oauth2' }>;

const TOKEN_TIMEOUT_MS = 10_000;
/** Where the issuer gives no `expires_in`. A 401 replaces the token sooner. */
const DEFAULT_LIFE_S = 3600;
const USED_SHARE_OF_LIFE = 0.9;

/** The headers that prove a connection's identity. */
export class Credentials {
  private token: { value: Promise<string>; expiresAt: number } | undefined;

  constructor(
    private readonly auth: Auth | undefined,
    private readonly env: Environment,
  ) {}

  /** Makes the request with these headers, and once more with a new token if the last one has been revoked. */
  async send(request: (proof: Record<string, string>) => Promise<Response>): Promise<Response> {
    const { auth, env } = this;
    if (!auth) return await request({});
    if (auth.type === 'apiKey')
      return await request({ [auth.header.toLowerCase()]: env.secret(auth.keyEnv) });
    const bearing = (token: string): Promise<Response> => request({ authorization: `Bearer ${token}` });
    if (auth.type === 'bearer') return await bearing(env.secret(auth.tokenEnv));
    const used = this.current(auth);
    const response = await bearing(await used);
    if (response.status !== 401) return response;
    await response.body?.cancel();
    if (this.token?.value === used) this.token = undefined;
    return await bearing(await this.current(auth));
  }

  /** Calls that need a token at the same time share one request for it. */
  private current(auth: OAuth): Promise<string> {
    if (this.token && Date.now() < this.token.expiresAt) return this.token.value;
    const token = {
      expiresAt: Infinity,
      value: this.issue(auth).then(
        ({ value, lifeS }) => {
          token.expiresAt = Date.now() + lifeS * 1000 * USED_SHARE_OF_LIFE;
          return value;
        },
        (error: unknown) => {
          token.expiresAt = 0;
          throw error instanceof EffectError && error.verdict.impact === 'none'
            ? error
            : tokenError('did not answer', true);
        },
      ),
    };
    return (this.token = token).value;
  }

  /** The client credentials grant of RFC 6749, section 4.4. */
  private async issue(auth: OAuth): Promise<{ value: string; lifeS: number }> {
    const { env } = this;
    const [id, secret] = [env.required(auth.clientIdEnv), env.secret(auth.clientSecretEnv)];
    const basic = env.remember(btoa(`${encodeURIComponent(id)}:${encodeURIComponent(secret)}`));
    const inBody = auth.credentialsIn === 'body';
    const response = await fetch(env.url(auth.tokenUrlEnv, auth.tokenUrl), {
      method: 'POST',
      headers: { accept: 'application/json', ...(!inBody && { authorization: `Basic ${basic}` }) },
      body: new URLSearchParams({
        grant_type: 'client_credentials',
        ...(auth.scope && { scope: auth.scope }),
        ...(inBody && { client_id: id, client_secret: secret }),
      }),
      redirect: 'manual',
      signal: AbortSignal.timeout(TOKEN_TIMEOUT_MS),
    });
    if (!response.ok) {
      await response.body?.cancel();
      throw tokenError(`answered ${response.status}`, response.status >= 500 || response.status === 429);
    }
    const answer = await jsonOf(response);
    if (
      !isObject(answer) ||
      typeof answer.access_token !== 'string' ||
      !/^[\x21-\x7e]+$/.test(answer.access_token)
    ) {
      throw tokenError('sent no access_token', false);
    }
    return { value: env.remember(answer.access_token), lifeS: Number(answer.expires_in) || DEFAULT_LIFE_S };
  }
}

function tokenError(what: string, retryable: boolean): EffectError {
  return new EffectError(
    { code: 'AUTH_FAILED', message: `The token endpoint ${what}.` },
    { retryable, impact: 'none' },
  );
}
