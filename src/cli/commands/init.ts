import { existsSync, statSync } from 'node:fs';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { writeJson } from '../../data/json.ts';
import { packFileSchema, testFileSchema } from '../../authoring/pack-tests/file-schemas.ts';

const STARTER = new URL('../../authoring/pack-tests/starter/', import.meta.url);

export async function init(dir: string): Promise<void> {
  if (existsSync(dir) && !statSync(dir).isDirectory()) throw new Error(`${dir} is a file. Name a folder.`);
  const files = new Map<string, string>();
  for (const name of await readdir(STARTER))
    files.set(join(dir, name), await readFile(new URL(name, STARTER), 'utf8'));
  files.set(join(dir, '.schemas', 'pack.json'), `${writeJson(packFileSchema(), 2)}\n`);
  files.set(join(dir, '.schemas', 'test.json'), `${writeJson(testFileSchema(), 2)}\n`);

  const taken = [...files.keys()].find((file) => existsSync(file));
  if (taken) throw new Error(`${taken} already exists, so nothing was written. Name another folder.`);
  for (const [file, text] of files) {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, text, { flag: 'wx' });
  }
  const shown = /^[\w./-]+$/.test(dir) ? dir : writeJson(dir);
  console.log(`Created ${[...files.keys()].join(', ')}.

  npx turnkeep test ${shown}   runs its tests
  npx turnkeep dev ${shown}    serves it, for "npx turnkeep chat"`);
}
