import { resolve } from 'node:path';
import type { GatewaySettings } from '../../gateway/gateway.ts';
import type { JwtSettings } from '../../gateway/auth/user-tokens.ts';

type Env = NodeJS.ProcessEnv;

export function gatewaySettings(env: Env): GatewaySettings {
  return {
    host: env.HOST?.trim() || '127.0.0.1',
    port: port(env, 'PORT', 8080, [0, 65_535]),
    keys: {
      app: list(env, 'TURNKEEP_API_KEYS'),
      admin: list(env, 'TURNKEEP_ADMIN_KEYS'),
      jwt: jwtSettings(env),
    },
    origins: list(env, 'TURNKEEP_CORS_ORIGINS').map(origin),
    hosts: list(env, 'TURNKEEP_ALLOWED_HOSTS').map(hostName),
    temporalUiUrl: baseUrl(env, 'TURNKEEP_TEMPORAL_UI_URL'),
    rateLimits: {
      user: perMinute(env, 'TURNKEEP_RATE_LIMIT_USER'),
      key: perMinute(env, 'TURNKEEP_RATE_LIMIT_KEY'),
      failed: perMinute(env, 'TURNKEEP_RATE_LIMIT_FAILED'),
    },
  };
}

/** Where tools that answer later can reach a gateway. It may have a path, as behind a proxy. */
export function publicUrl(env: Env): string | undefined {
  return baseUrl(env, 'TURNKEEP_PUBLIC_URL');
}

function baseUrl(env: Env, name: string): string | undefined {
  const text = env[name]?.trim();
  if (!text) return undefined;
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && url.href === url.origin + url.pathname)
    return url.href.replace(/\/+$/, '');
  throw new Error(`${name} must be an http or https URL, with no credentials, query or fragment.`);
}

export function dataFolder(env: Env): string {
  return resolve(env.TURNKEEP_DATA_DIR || '.turnkeep');
}

export function temporalPorts(env: Env): { grpc: number; ui: number } {
  const grpc = port(env, 'TURNKEEP_TEMPORAL_PORT', 7233, [1, 64_535]);
  return { grpc, ui: grpc + 1000 };
}

/** For the production processes, which share their services and so cannot embed them. */
export function required(env: Env, name: 'DATABASE_URL' | 'TEMPORAL_ADDRESS'): string {
  const value = env[name];
  if (!value) throw new Error(`${name} is not set. Set it, or run "turnkeep dev", which needs no services.`);
  return value;
}

function jwtSettings(env: Env): JwtSettings | undefined {
  const text = (name: string): string | undefined => env[name]?.trim() || undefined;
  const jwt = {
    secret: text('TURNKEEP_JWT_SECRET'),
    jwksUrl: text('TURNKEEP_JWKS_URL'),
    issuer: text('TURNKEEP_JWT_ISSUER'),
    audience: text('TURNKEEP_JWT_AUDIENCE'),
  };
  return Object.values(jwt).some(Boolean) ? jwt : undefined;
}

function perMinute(env: Env, name: string): number | undefined {
  const text = env[name]?.trim();
  if (!text) return undefined;
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new Error(
    `${name} is "${text}", and must be a whole number of requests a minute, or 0 for no limit.`,
  );
}

function port(env: Env, name: string, fallback: number, [min, max]: [number, number]): number {
  const text = env[name]?.trim();
  if (!text) return fallback;
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw new Error(`${name} is "${text}", and must be a port number from ${min} to ${max}.`);
}

/** As a browser would send it: in lower case, with no default port and no final slash. */
function origin(text: string): string {
  const url = bareUrl(text);
  if (url) return url.origin;
  throw new Error(
    `TURNKEEP_CORS_ORIGINS has "${text}". List origins such as https://app.example.com, with no path or wildcard.`,
  );
}

function hostName(text: string): string {
  const url = bareUrl(`http://${text}`);
  if (url) return url.hostname;
  throw new Error(
    `TURNKEEP_ALLOWED_HOSTS has "${text}". List names such as chat.example.com, with no scheme or wildcard.`,
  );
}

function bareUrl(text: string): URL | undefined {
  const url = URL.parse(text);
  const bare = url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/` && !text.includes('*');
  return bare ? url : undefined;
}

function list(env: Env, name: string): string[] {
  return (env[name] ?? '')
    .split(',')
    .map((key) => key.trim())
    .filter(Boolean);
}
