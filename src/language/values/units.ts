/** Without the binary noise of 1.1 * 100000. */
export const rounded = (value: number): number =>
  Number.isSafeInteger(value) && Math.abs(value) < 1e15 ? value : Number(value.toPrecision(15));

const SIZES: Record<string, [base: string, size: number]> = {
  hour: ['minute', 60],
  week: ['day', 7],
  fortnight: ['day', 14],
  year: ['month', 12],
  kilogram: ['gram', 1000],
  pound: ['ounce', 16],
  kilometre: ['centimetre', 100_000],
  metre: ['centimetre', 100],
  foot: ['inch', 12],
};

const sizeOf = (unit: string): [base: string, size: number] =>
  Object.hasOwn(SIZES, unit) ? SIZES[unit]! : [unit, 1];

/** The value in another unit, where the two have a fixed ratio. */
export function convert(value: number, from: string, to: string): number | undefined {
  const [[fromBase, fromSize], [toBase, toSize]] = [sizeOf(from), sizeOf(to)];
  return fromBase === toBase ? rounded((value * fromSize) / toSize) : undefined;
}

/** Whether `part` can follow `unit` within one value, as in "1 year 6 months". */
export function isPartOf(part: string | undefined, unit: string): part is string {
  return part !== undefined && (convert(1, unit, part) ?? 0) > 1;
}

export function isDuration(unit: string | undefined): boolean {
  return unit !== undefined && ['minute', 'day', 'month'].includes(sizeOf(unit)[0]);
}
