/** A feature's figure: its value at a usual size and at ten times that. */
import { inTurn, median, timed, type Figure } from '../figures.ts';

/** Work that grows with its job takes at most ten times as long. The rest allows for noise. */
const STEEPEST = 12;

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

export const medianMs = async (runs: number, work: () => Promise<unknown>): Promise<number> =>
  median(await inTurn(runs, () => timed(work)));

export type Size = [usual: number, of: string];

export function growth(measure: string, [usual, of]: Size, [small, large]: number[], unit = 'ms'): Figure {
  const ratio = large / small;
  const values = { [`${usual} ${of}`]: small, [`${usual * 10} ${of}`]: large };
  return { measure, unit, values, ratio, target: `<= ${STEEPEST}`, met: ratio <= STEEPEST };
}

export async function atBothSizes<T>([usual]: Size, take: (size: number) => T | Promise<T>): Promise<T[]> {
  return [await take(usual), await take(usual * 10)];
}

export async function scaled(
  measure: string,
  size: Size,
  take: (size: number) => Promise<number>,
): Promise<Figure> {
  return growth(measure, size, await atBothSizes(size, take));
}

export function formatRow({ measure, unit, values, ratio, met }: Figure): string {
  const cells = Object.entries(values).flatMap(([size, value]) => [
    size,
    `${Number(value.toPrecision(3)).toLocaleString('en')} ${unit}`,
  ]);
  return `| ${[measure, ...cells, `${ratio!.toFixed(1)}${met ? '' : ', too steep'}`].join(' | ')} |`;
}
