import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { until } from './until.ts';

/** The developer's own services and keys must not reach a process under test. */
const OWN = /^(DATABASE_.*URL|HOST|PORT|LOAN_API_URL|(TURNKEEP|OPENAI|OTEL)_.*|TEMPORAL_(?!CLI_PATH).*)$/;

export type Running = ReturnType<typeof runNode>;

export function environmentWith(env: NodeJS.ProcessEnv) {
  return { ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !OWN.test(name))), ...env };
}

export function runNode(args: string[], env: NodeJS.ProcessEnv) {
  const child = spawn(process.execPath, args, { env: environmentWith(env) });
  let output = '';
  let over = false;
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text) => (output += text));
  const ended = once(child, 'close').then(([code]) => {
    over = true;
    return { code, output };
  });
  return {
    child,
    ended,
    /** Waits for output that matches, and fails with all of it if the process ends first. */
    prints: async (pattern: RegExp) =>
      (await until(() => {
        const match = pattern.exec(output);
        if (!match && over) throw new Error(`The process ended without printing ${pattern}:\n${output}`);
        return match;
      })) as RegExpExecArray,
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return ended;
    },
  };
}

export function turnkeep(args: string[], env: NodeJS.ProcessEnv = {}) {
  return runNode(['bin/turnkeep.js', ...args], env);
}
