import { tokensOf, type Token } from '../../../expressions/templates/tokens.ts';
import type { Slip } from './slip.ts';

/** A name or a path in one pair of braces, perhaps with a filter or a default. */
const SINGLE = /(?<!\$)\{ *(([A-Za-z_]\w*(?:\.\w+|\[\d+\])*) *(?:(?:\||\?:)[^{}]*)?)\}/g;

/** Finds `{name}` where `{{name}}` was meant. `isProvided` says whether the text could read a path. */
export function singleBraces(source: string, isProvided: (path: string[]) => boolean): Slip[] {
  const plain = tokensIfSound(source).flatMap((token) => (token.kind === 'text' ? [token.text] : []));
  return plain.flatMap((text) =>
    [...text.matchAll(SINGLE)].flatMap(({ 0: written, 1: inner, 2: path, index }): Slip[] => {
      const certain = isProvided(path!.split(/\W+/).filter(Boolean));
      // A text may well show the form of an address, such as /cards/{id}.
      if (!certain && text[index - 1] === '/') return [];
      const message = `${written} has single braces, so users see it as it is written. Write {{${inner!.trim()}}}.`;
      return [{ code: 'SINGLE_BRACES', message, certain, part: source.trim() }];
    }),
  );
}

function tokensIfSound(source: string): Token[] {
  try {
    return tokensOf(source);
  } catch {
    // The compiler has reported it.
    return [];
  }
}
