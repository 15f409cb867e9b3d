import { setTimeout as sleep } from 'node:timers/promises';
import type { Random } from './random.ts';

const RETRY_MS = 300;

/** Calls either gateway, as an app behind a load balancer would. */
export class Gateways {
  constructor(
    private readonly urls: string[],
    private readonly random: Random,
    readonly signal: AbortSignal,
  ) {}

  /** Undefined if the gateway or its database is down. Any other answer is the caller's to judge. */
  async tryOnce<Body>(path: string, body?: object, headers: Record<string, string> = {}) {
    this.signal.throwIfAborted();
    try {
      const response = await fetch(this.random.pick(this.urls) + path, {
        signal: this.signal,
        ...(body && {
          method: 'POST',
          headers: { 'content-type': 'application/json', ...headers },
          body: JSON.stringify(body),
        }),
      });
      const answer = { status: response.status, body: (await response.json()) as Body };
      return answer.status === 503 ? undefined : answer;
    } catch {
      return undefined;
    }
  }

  /** Repeats the request until it is served. A refusal is an error: these users send nothing wrong. */
  async insist<Body>(path: string, body?: object, headers?: Record<string, string>): Promise<Body> {
    for (;;) {
      const answer = await this.tryOnce<Body>(path, body, headers);
      if (answer && answer.status < 300) return answer.body;
      if (answer) throw new Error(`${path} answered ${answer.status} ${JSON.stringify(answer.body)}`);
      await sleep(RETRY_MS);
    }
  }
}
