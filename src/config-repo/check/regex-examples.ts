import { RegExpParser, type AST } from '@eslint-community/regexpp';
import type { TextTest } from '../../engine/regex.ts';

const parser = new RegExpParser();
const MOST = 24;
const SETS = { any: ' ', digit: '7', space: ' ', word: 'x', property: 'x' };

/** Short messages that the pattern matches, with each of its alternatives in one. None where it cannot tell. */
export function examplesOf({ source, matches }: { source: string; matches: TextTest }): string[] {
  try {
    const { alternatives } = parser.parsePattern(source.replace(/\(\?[imsU]+\)/g, ''));
    return [...new Set(alternatives.flatMap(textsOf).map((text) => text.trim()))].filter(matches);
  } catch {
    // RE2 has a few forms that JavaScript lacks.
    return [];
  }
}

function textsOf(node: AST.Node): string[] {
  switch (node.type) {
    case 'Alternative': {
      const parts = node.elements.map(textsOf);
      const length = Math.min(MOST, Math.max(1, ...parts.map((texts) => texts.length)));
      return Array.from({ length }, (_, index) => parts.map((texts) => texts[index] ?? texts[0]).join(''));
    }
    case 'Group':
    case 'CapturingGroup':
      return node.alternatives.flatMap(textsOf);
    case 'Quantifier': {
      // A gap between two words needs its space.
      const isGap = node.element.raw === '.';
      return textsOf(node.element).map((text) => text.repeat(Math.max(node.min, Number(isGap))));
    }
    case 'Character':
      return [String.fromCodePoint(node.value)];
    case 'CharacterClassRange':
      return textsOf(node.min);
    case 'CharacterClass':
      return node.negate || !node.elements[0] ? [' '] : textsOf(node.elements[0]);
    case 'CharacterSet':
      return ['negate' in node && node.negate ? (node.kind === 'word' ? ' ' : 'x') : SETS[node.kind]];
    default:
      return [''];
  }
}
