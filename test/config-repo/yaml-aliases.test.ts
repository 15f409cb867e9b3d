import { describe, expect, it } from 'vitest';
import { parseDocument } from 'yaml';
import { linkAliases } from '../../src/config-repo/packs/yaml-aliases.ts';

function read(text) {
  const document = parseDocument(text, { merge: true });
  linkAliases(document);
  return document.toJS();
}

describe('linked aliases', () => {
  it('take the last anchor of their name that stands before them', () => {
    expect(read('[&a 1, *a, &a 2, *a, &b [*a], &a 3, *b]')).toEqual([1, 1, 2, 2, [2], 3, [2]]);
  });

  it('merge, alone or as a list', () => {
    const [, , one, both] = read('[&a {x: 1}, &b {<<: *a, y: 2}, {<<: *b, x: 3}, {<<: [*a, *b]}]');
    expect([one, both]).toEqual([
      { x: 3, y: 2 },
      { x: 1, y: 2 },
    ]);
  });

  it('are refused before their anchor', () => {
    expect(() => read('[*a, &a 1]')).toThrow(/anchor must be set before the alias/);
  });

  it('are refused where they multiply', () => {
    const levels = [1, 2, 3, 4, 5].map(
      (at) =>
        `&n${at} [${Array(9)
          .fill(`*n${at - 1}`)
          .join(', ')}]`,
    );
    expect(() => read(`[&n0 x, ${levels.join(', ')}]`)).toThrow(/Excessive alias count/);
  });
});
