import type { Turn } from '../turn.ts';

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth'];

/** The option that the message picks: by `choiceId`, by position, or by words that only its label has. */
export function pickOption<Option extends { id: string; label: string }>(
  turn: Turn,
  options: Option[],
): Option | undefined {
  const { choiceId, text } = turn.message;
  if (choiceId !== undefined) return options.find(({ id }) => id === choiceId);
  const words = wordsOf(text).filter(
    (word) => !['the', 'one', 'please', 'a', 'my', 'i', 'mean'].includes(word),
  );
  if (words.length === 0) return undefined;
  const picked = options.filter(({ id, label }, index) => {
    const own = [...wordsOf(`${id} ${label}`), `${index + 1}`, ORDINALS[index]];
    return words.every((word) => own.includes(word));
  });
  return picked.length === 1 ? picked[0] : undefined;
}
