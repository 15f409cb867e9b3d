/** A file that names a running process. Pids are reused, so the record holds the command line as well. */
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { parseJson, writeJson } from '../../data/json.ts';

export interface ProcessRecord {
  pid: number;
  /** Its command line, or a part that no other process would have. */
  command: string;
  /** Where its gateway listens, if it has one. */
  url?: string;
}

export function writeRecord(file: string, record: ProcessRecord): void {
  writeFileSync(file, writeJson(record));
}

export function thisProcess(): ProcessRecord {
  return { pid: process.pid, command: commandOf(process.pid) };
}

/** The record, if that very process still runs and is not this one. */
export function readLiveRecord(file: string): ProcessRecord | undefined {
  const record = existsSync(file) && (parseJson(readFileSync(file, 'utf8')) as ProcessRecord | undefined);
  if (!record || !record.command || record.pid === process.pid) return undefined;
  return commandOf(record.pid).includes(record.command) ? record : undefined;
}

/** Empty for a process that has ended. */
function commandOf(pid: number): string {
  if (process.platform !== 'linux') {
    return spawnSync('ps', ['-ww', '-o', 'command=', '-p', String(pid)], { encoding: 'utf8' }).stdout ?? '';
  }
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
  } catch {
    return '';
  }
}
