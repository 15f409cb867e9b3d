import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { writePack } from './support/in-memory.ts';

const pagesIn = (folder: string, recursive: boolean) =>
  readdirSync(folder, { recursive, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name));

const proseOf = (page: string) => readFileSync(page, 'utf8').replace(/^ *```[^]*?^ *```/gm, '');

/** The anchors that GitHub gives a page's headings. A repeated heading gets a number. */
function anchorsOf(page: string) {
  const slugs = [...proseOf(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading!
      .trim()
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, at) => {
    const earlier = slugs.slice(0, at).filter((other) => other === slug).length;
    return earlier ? `${slug}-${earlier}` : slug;
  });
}

function linksOf(page: string) {
  const found = proseOf(page)
    .replace(/`[^`\n]*`/g, '')
    .matchAll(/\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]*))?\)/g);
  return [...found].map(([, path, anchor]) => ({ file: path ? join(dirname(page), path) : page, anchor }));
}

const brokenIn = (page: string) =>
  linksOf(page).filter(
    ({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor)),
  );

describe('links in the Markdown files', () => {
  const pages = [
    ...pagesIn('.', false),
    ...['docs', 'examples', 'seeds'].flatMap((folder) => pagesIn(folder, true)),
  ];

  it.each(pages)('resolve in %s', (page) => {
    expect(brokenIn(page)).toEqual([]);
  });

  it('lead from the index to every page of the docs', () => {
    const listed = ['docs/README.md', ...linksOf('docs/README.md').map(({ file }) => file)];
    expect(pagesIn('docs', true).filter((page) => !listed.includes(page))).toEqual([]);
  });

  it('are reported when a file or a heading is missing', () => {
    const folder = writePack({
      'a.md': "# It's here\n[1](#its-here) [2](a.md#gone) [3](b.md) `[4](code.md)`",
    });
    expect(brokenIn(join(folder, 'a.md'))).toEqual([
      { file: join(folder, 'a.md'), anchor: 'gone' },
      { file: join(folder, 'b.md'), anchor: undefined },
    ]);
  });
});
