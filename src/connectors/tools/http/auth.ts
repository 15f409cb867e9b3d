import type { Auth } from '../../../config-repo/packs/connections.ts';
import { EffectError } from '../../../effects/effects.ts';
import { isObject } from '../../../data/json.ts';
import { member, printed } from '../../../expressions/scope.ts';
import type { Environment } from '../environment.ts';
import { notSent } from '../failures.ts';
import type { Network } from './network.ts';
import { errorBodyOf, resultOf } from './response.ts';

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
    private readonly network: Network,
  ) {}

  /** Makes the request with these headers, and once more with a new token if the last one has been revoked. */
  async send(request: (proof: Record<string, string>) => Promise<Response>): Promise<Response> {
    const { auth, env } = this;
    if (!auth) return await request({});
    if (auth.type === 'apiKey')
      return await request({ [auth.header.toLowerCase()]: env.secret(auth.keyEnv) });
    if (auth.type === 'basic') return await request({ authorization: `Basic ${basicProof(auth, env)}` });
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
          if (!(error instanceof EffectError)) throw tokenError('did not answer', true);
          if (error.failure.code === 'UNREACHABLE')
            throw tokenError(`did not answer. ${error.message.replace(/\.$/, '')}`, true);
          throw error.verdict.impact === 'none' ? error : tokenError('sent no access_token', true);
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
    const response = await this.network.fetch(env.url(auth.tokenUrlEnv, auth.tokenUrl), {
      method: 'POST',
      headers: { accept: 'application/json', ...(!inBody && { authorization: `Basic ${basic}` }) },
      body: new URLSearchParams({
        grant_type: 'client_credentials',
        ...(auth.scope && { scope: auth.scope }),
        ...(auth.audience && { audience: auth.audience }),
        ...(inBody && { client_id: id, client_secret: secret }),
      }),
      redirect: 'manual',
      signal: AbortSignal.timeout(TOKEN_TIMEOUT_MS),
    });
    if (!response.ok) {
      // Such as invalid_client, from RFC 6749, section 5.2.
      const code = printed(member(await errorBodyOf(response), 'error'));
      throw tokenError(
        `answered ${response.status}${/^\w{1,40}$/.test(code) ? ` (${code})` : ''}`,
        response.status >= 500 || response.status === 429,
      );
    }
    const answer = await resultOf(response);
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

/** RFC 7617, in UTF-8. Some services take a key as the name, with no password, so the name is then the secret. */
function basicProof(
  { usernameEnv, passwordEnv }: Extract<Auth, { type: 'basic' }>,
  env: Environment,
): string {
  const name = env.required(usernameEnv);
  if (name.includes(':'))
    throw notSent('NO_CONNECTION', `${usernameEnv} has a colon, which Basic auth cannot carry.`);
  const password = passwordEnv ? env.required(passwordEnv) : '';
  env.remember(password || name);
  return env.remember(Buffer.from(`${name}:${password}`).toString('base64'));
}

function tokenError(what: string, retryable: boolean): EffectError {
  return new EffectError(
    { code: 'AUTH_FAILED', message: `The token endpoint ${what}.` },
    { retryable, impact: 'none' },
  );
}
