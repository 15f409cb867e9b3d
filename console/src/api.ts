/** Calls to the gateway that served this page. */
import useSWR, { type SWRConfiguration, type SWRResponse } from 'swr';
import { jsonIn, request, TurnkeepError, type Call } from '../../src/client/http/transport.ts';
import { TurnkeepClient } from '../../src/client/http/turnkeep-client.ts';
import { currentSession, signOut, type Session } from './session.ts';

export { TurnkeepError };

/** Pages are one level under /console/, whatever prefix a proxy adds. */
const url = new URL('..', location.href).href;

export const conversations = new TurnkeepClient({
  url,
  token: () => currentSession()?.key ?? '',
  retries: 2,
});

/** `path` is under /api/v1. */
export function callAs<T>(session: Session | null, { path, ...rest }: Call): Promise<T> {
  const headers = session?.operator ? { 'turnkeep-operator': session.operator } : undefined;
  return request({ url, token: session?.key }, { ...rest, path: `../${path}`, headers }, jsonIn<T>);
}

async function call<T>(details: Call): Promise<T> {
  try {
    return await callAs<T>(currentSession(), details);
  } catch (error) {
    if (error instanceof TurnkeepError && error.errorCode === 'UNAUTHORIZED') signOut();
    throw error;
  }
}

export function get<T>(path: string, query?: Call['query']): Promise<T> {
  return call({ path, query });
}

export function post<T>(path: string, body: object): Promise<T> {
  return call({ path, body });
}

export type Read<T> = SWRResponse<T, Error>;

/** Reads nothing while `path` is null, and reads again when `revision` changes. */
export function useRead<T>(
  path: string | null,
  query: Call['query'] = {},
  { revision, ...options }: SWRConfiguration<T, Error> & { revision?: number } = {},
): Read<T> {
  return useSWR(path && [path, query, revision], () => get<T>(path!, query), {
    dedupingInterval: 200,
    ...options,
  });
}

/** `crypto.randomUUID` is missing from a page that is served over plain HTTP. */
export function newId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}
