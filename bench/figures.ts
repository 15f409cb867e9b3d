/** How the benchmark's figures are taken and reported. */
export interface Figure {
  measure: string;
  unit: string;
  /** By subject or by case. */
  values: Record<string, number>;
  ratio?: number;
  target?: string;
  met?: boolean;
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!;

export const atLeast = (ratio: number, least: number) => ({
  ratio,
  target: `>= ${least}`,
  met: ratio >= least,
});
export const atMost = (ratio: number, most: number) => ({ ratio, target: `<= ${most}`, met: ratio <= most });

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export async function inTurn<T>(count: number, work: () => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  while (results.length < count) results.push(await work());
  return results;
}

/** Each name's median. They take turns, so that whatever else the machine does falls on all. Round 0 only warms up. */
export async function sideBySide<Name extends string>(
  names: Name[],
  rounds: number,
  sample: (name: Name) => Promise<number | number[]>,
): Promise<Record<Name, number>> {
  const samples = new Map(names.map((name) => [name, [] as number[]]));
  for (let round = 0; round <= rounds; round++) {
    for (const name of round % 2 ? names : names.toReversed()) {
      const taken = [await sample(name)].flat();
      if (round > 0) samples.get(name)!.push(...taken);
    }
  }
  return Object.fromEntries(names.map((name) => [name, median(samples.get(name)!)])) as Record<Name, number>;
}

export function formatFigure({ measure, unit, values, ratio, target, met }: Figure): string {
  const shown = Object.entries(values).map(([name, value]) => `${name} ${Number(value.toPrecision(3))}`);
  const verdict = ratio === undefined ? '' : `; ratio ${ratio.toFixed(2)}`;
  return `${measure} (${unit})\n  ${shown.join(', ')}${verdict}${target ? `; target ${target}: ${met ? 'met' : 'NOT MET'}` : ''}`;
}
