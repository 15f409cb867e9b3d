/** Registers what to do on the way out. Clean-ups run last to first. */
export type Defer = (cleanUp: () => unknown) => void;

/** `npm` passes on a Ctrl-C that the terminal has already delivered, so a repeat this soon is the same one. */
const ECHO_MS = 1000;

/** Runs `work`, then its clean-ups, also when it fails or the process is told to stop. */
export async function withCleanUp(work: (defer: Defer) => Promise<unknown>): Promise<'finished' | 'stopped'> {
  const cleanUps: (() => unknown)[] = [];
  const told = new Promise<'stopped'>((resolve) => {
    whenLauncherEnds(() => resolve('stopped'));
    let firstAt: number | undefined;
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
      process.on(signal, () => {
        firstAt ??= Date.now();
        if (Date.now() - firstAt > ECHO_MS) process.exit(130);
        resolve('stopped');
      });
    }
  });
  try {
    return await Promise.race([
      told,
      work((cleanUp) => cleanUps.push(cleanUp)).then(() => 'finished' as const),
    ]);
  } finally {
    for (let cleanUp; (cleanUp = cleanUps.pop());) {
      try {
        await cleanUp();
      } catch (error) {
        console.error(`While stopping: ${(error as Error).message}`);
      }
    }
  }
}

export function untilStopped(): Promise<never> {
  return new Promise(() => {});
}

/** `npx` runs us through a shell, which dies of a SIGTERM without passing it on. */
function whenLauncherEnds(stop: () => void): void {
  if (!/^['"]?turnkeep\b[^&]*$/.test(process.env.npm_lifecycle_script ?? '')) return;
  const launcher = process.ppid;
  setInterval(() => process.ppid !== launcher && stop(), 250).unref();
}
