import { parseJson, writeJson } from '../../data/json.ts';

/** A POST of `body`, or a GET without one. A refusal is thrown with the gateway's own message. */
export async function callGateway<T>(
  url: string,
  key: string | undefined,
  body?: unknown,
  headers: Record<string, string> = {},
): Promise<T> {
  const response = await fetch(url, {
    method: body === undefined ? 'GET' : 'POST',
    headers: {
      'content-type': 'application/json',
      ...(key && { authorization: `Bearer ${key}` }),
      ...headers,
    },
    body: writeJson(body),
  }).catch((cause: unknown) => {
    const message = `No gateway answers at ${new URL(url).origin}. Start one with "turnkeep dev".`;
    throw new Error(message, { cause });
  });
  const answer = parseJson(await response.text().catch(() => '')) as (T & { message?: string }) | undefined;
  if (response.ok && answer) return answer;
  const message =
    answer?.message ?? `${url} answered ${response.status}, and not as a Turnkeep gateway does.`;
  throw new Error(message);
}
