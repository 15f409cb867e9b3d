/** MCP over a command's standard streams. The SDK's own transport rounds long integers, and has no hook for JSON. */
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { getDefaultEnvironment } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { JSONRPCMessageSchema, type JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import spawn from 'cross-spawn';
import { parseJson, writeJson } from '../../../data/json.ts';
import { REPLY_LIMIT_BYTES } from './result.ts';

/** How long a server has to end after its input does, and again after SIGTERM. */
const GRACE_MS = 2000;

export class StdioTransport implements Transport {
  onclose?: Transport['onclose'];
  onerror?: Transport['onerror'];
  onmessage?: Transport['onmessage'];
  private child: ChildProcess | undefined;

  constructor(
    private readonly server: { command: string; args: string[]; env: Record<string, string>; cwd: string },
  ) {}

  async start(): Promise<void> {
    const { command, args, env, cwd } = this.server;
    // Its own log may hold the secrets that it was given.
    const child = spawn(command, args, {
      cwd,
      env: { ...getDefaultEnvironment(), ...env },
      stdio: ['pipe', 'pipe', 'ignore'],
      windowsHide: true,
    });
    this.child = child;
    const report = (error: Error): void => this.onerror?.(error);
    child.on('error', report).on('close', () => {
      this.child = undefined;
      this.onclose?.();
    });
    await once(child, 'spawn');
    child.stdin!.on('error', report);

    const output = child.stdout!;
    let sinceLineEnd = 0;
    output.on('data', (chunk: Buffer) => {
      const lineEnd = chunk.lastIndexOf('\n');
      sinceLineEnd = lineEnd < 0 ? sinceLineEnd + chunk.length : chunk.length - lineEnd;
      if (sinceLineEnd <= REPLY_LIMIT_BYTES) return;
      output.destroy();
      void this.close();
    });
    createInterface({ input: output })
      .on('error', report)
      .on('line', (line) => {
        // A server may print other lines too.
        const { data: message } = JSONRPCMessageSchema.safeParse(parseJson(line));
        if (message) this.onmessage?.(message);
      });
  }

  send(message: JSONRPCMessage): Promise<void> {
    return new Promise((resolve, reject) => {
      if (!this.child) throw new Error('The server has ended.');
      this.child.stdin!.write(`${writeJson(message)}\n`, (error) => (error ? reject(error) : resolve()));
    });
  }

  async close(): Promise<void> {
    const { child } = this;
    if (!child) return;
    this.child = undefined;
    const running = (): boolean => child.exitCode === null && child.signalCode === null;
    child.stdin?.end();
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      if (running()) await once(child, 'exit', { signal: AbortSignal.timeout(GRACE_MS) }).catch(() => {});
      if (running()) child.kill(signal);
    }
  }
}
