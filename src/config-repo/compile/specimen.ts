import { RegExpParser, type AST } from '@eslint-community/regexpp';
import type { TextTest } from '../../data/regex.ts';

const parser = new RegExpParser();
const MOST = 24;
const SETS = { any: ' ', digit: '7', space: ' ', word: 'x', property: 'x' };

export interface Specimen {
  /** Short messages made from the pattern, with each of its alternatives in one. Not all need match it. */
  examples: string[];
  /** The pattern's own test, behind a quicker one: the first use of a compiled pattern is slow. */
  matches: TextTest;
  /** In lower case. Every match holds one of them. */
  needles: string[];
}

export function specimenOf(source: string, matches: TextTest): Specimen {
  try {
    const { alternatives } = parser.parsePattern(source.replace(/\(\?[imsU]+\)/g, ''));
    const examples = [...new Set(alternatives.flatMap(textsOf).map((text) => text.trim()))];
    // JavaScript reads these forms of RE2's in another way.
    const needles = /\\[aApPQxzC\d]|\[(:|\^?\])/.test(source) ? [''] : alternatives.flatMap(needlesOf);
    return {
      examples,
      needles,
      matches: (text) => needles.some((needle) => text.toLowerCase().includes(needle)) && matches(text),
    };
  } catch {
    // RE2 has a few forms that JavaScript lacks.
    return { examples: [], needles: [''], matches };
  }
}

/** Texts of which every match holds one. */
function needlesOf({ elements }: AST.Alternative): string[] {
  const letters = elements.map((node) =>
    node.type === 'Character' && node.value < 128 ? String.fromCodePoint(node.value) : '\n',
  );
  const runs = letters
    .join('')
    .toLowerCase()
    .split('\n')
    .map((run) => [run]);
  const groups = elements.flatMap((node) =>
    node.type === 'Group' || node.type === 'CapturingGroup' ? [node.alternatives.flatMap(needlesOf)] : [],
  );
  const shortest = (texts: string[]): number => Math.min(...texts.map(({ length }) => length));
  return [...runs, ...groups].sort((a, b) => shortest(b) - shortest(a))[0]!;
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
