import type { PastTurn } from '../contract/turn-contract.ts';

/** Words of four letters or more, cut to five, which stands in for stop words and stemming. */
function stemsOf(text: string): Set<string> {
  return new Set(
    text
      .toLowerCase()
      .match(/[\p{L}\p{N}]{4,}/gu)
      ?.map((word) => word.slice(0, 5)),
  );
}

/** What the in-memory driver has in place of PostgreSQL's full-text search. */
export function searchByWords(turns: PastTurn[], text: string, limit: number): PastTurn[] {
  const wanted = [...stemsOf(text)];
  return turns
    .map((past) => {
      const stems = stemsOf(`${past.user} ${past.assistant}`);
      return { past, shared: wanted.filter((stem) => stems.has(stem)).length };
    })
    .filter(({ shared }) => shared > 0)
    .sort((a, b) => b.shared - a.shared || b.past.turn - a.past.turn)
    .slice(0, limit)
    .map(({ past }) => past);
}
