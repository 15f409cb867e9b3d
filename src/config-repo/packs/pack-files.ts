import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { ConfigError } from '../findings.ts';

export interface PackFiles {
  name: string;
  dir: string;
  /** In the order in which they are loaded. */
  files: string[];
}

const PACK_FILE = /\.(ya?ml|sql)$/i;
export const TEST_FILE = /\.test\.ya?ml$/i;

/** A path is a pack, one file of a pack, or a folder of packs. Files of one folder make one pack. */
export function findPacks(paths: string[]): PackFiles[] {
  const byDir = new Map<string, Set<string>>();
  for (const file of paths.flatMap((path) => filesAt(resolve(path)))) {
    byDir.set(dirname(file), (byDir.get(dirname(file)) ?? new Set<string>()).add(file));
  }
  return [...byDir].map(([dir, files]) => ({ name: basename(dir), dir, files: [...files] }));
}

function filesAt(path: string): string[] {
  if (!existsSync(path)) throw refusal(path, 'There is no such file or folder.');
  if (!statSync(path).isDirectory()) {
    if (PACK_FILE.test(path)) return [path];
    throw refusal(path, 'A pack file must end in .yaml or .sql.');
  }
  const inside = (dir: string): string[] =>
    readdirSync(dir)
      .filter((name) => !name.startsWith('.') && name !== 'node_modules')
      .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
      .map((name) => join(dir, name));
  const own = inside(path).filter((file) => PACK_FILE.test(file));
  if (own.length > 0) return own;
  const below = inside(path)
    .filter((entry) => statSync(entry).isDirectory())
    .flatMap(inside);
  const nested = below.filter((file) => PACK_FILE.test(file));
  if (nested.length > 0) return nested;
  throw refusal(path, 'It has no .yaml or .sql file, so it is not a pack.');
}

/** Without its byte order mark, and with plain line ends. */
export function readText(file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file)).replace(/\r\n?/g, '\n');
  } catch (error) {
    throw error instanceof TypeError ? refusal(file, 'It is not UTF-8. Save it as UTF-8.') : error;
  }
}

export function shownPath(file: string): string {
  const near = relative(process.cwd(), file);
  return near.startsWith('..') ? file : near || '.';
}

function refusal(path: string, message: string): ConfigError {
  return new ConfigError([
    { severity: 'error', code: 'BAD_FILE', table: null, row: null, message, place: shownPath(path) },
  ]);
}
