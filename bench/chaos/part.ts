import { setTimeout as sleep } from 'node:timers/promises';

const START_MS = 120_000;
const RETRY_MS = 300;

export interface Launched {
  ready: Promise<unknown>;
  /** Resolves to its last words. Left out where the process is not a child of this one. */
  ended?: Promise<string>;
  /** SIGKILL. */
  kill(): Promise<unknown>;
  /** SIGTERM. Resolves to the exit code. */
  stop?(): Promise<number | null>;
  signal?(name: NodeJS.Signals): void;
}

/** One process of the deployment, under a supervisor. */
export class Part {
  /** The last words of each run that ended by itself after it was ready. */
  readonly crashes: string[] = [];
  private running: Launched | undefined;
  private retiring: Launched | undefined;
  private starting: Promise<void> | undefined;

  constructor(
    readonly name: string,
    private readonly launch: () => Promise<Launched>,
    private readonly closing: AbortSignal,
  ) {}

  /** A start may fail, as a worker's does while the database is down, and is then tried again. */
  start(): Promise<void> {
    return (this.starting ??= this.keepStarting());
  }

  async kill(): Promise<void> {
    const { running } = this;
    this.running = this.starting = undefined;
    await running?.kill();
  }

  signal(name: 'SIGSTOP' | 'SIGCONT'): void {
    this.running?.signal?.(name);
  }

  /** As a deploy does it: asks the process to stop, waits for that, and starts another. */
  async replace(): Promise<void> {
    const { running } = this;
    this.retiring = running;
    this.running = this.starting = undefined;
    if ((await running?.stop?.()) !== 0) this.crashes.push((await running?.ended) ?? 'It was not running.');
    await this.start();
  }

  /** For when `closing` has aborted. */
  async close(): Promise<void> {
    await this.starting?.catch(() => {});
    await Promise.all([this.kill(), this.retiring?.kill()]);
  }

  private async keepStarting(): Promise<void> {
    const signal = AbortSignal.any([this.closing, AbortSignal.timeout(START_MS)]);
    const abandoned = new Promise<never>((_, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason));
    });
    abandoned.catch(() => {});
    let cause: unknown;
    while (!signal.aborted) {
      let launched: Launched | undefined;
      try {
        launched = await this.launch();
        await Promise.race([launched.ready, abandoned]);
        return this.watch(launched);
      } catch (error) {
        cause = error;
        await launched?.kill();
        await sleep(RETRY_MS);
      }
    }
    throw new Error(`${this.name} did not start.`, { cause });
  }

  private watch(launched: Launched): void {
    this.running = launched;
    void launched.ended?.then((lastWords) => {
      if (this.running !== launched || this.closing.aborted) return;
      this.crashes.push(lastWords);
      this.running = this.starting = undefined;
      this.start().catch(() => {});
    });
  }
}
