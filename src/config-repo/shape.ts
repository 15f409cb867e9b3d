import { z } from 'zod';
import { Mistake, suggest } from './findings.ts';

/** A mapping with exactly these keys. An unknown one gets a suggestion. */
export function mapping<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `there is no key ${issue.keys[0]}.${suggest(issue.keys[0]!, Object.keys(shape))}`
        : undefined,
  }) as z.ZodObject<Shape, z.core.$strict>;
}

/** Also an integer that is too long for a double. */
export const anyNumber = z.union([z.number(), z.bigint().meta({ type: 'integer' })], 'it must be a number');

/** One of these words, in any letter case and with any spaces around it. */
export function lower<const Words extends [string, ...string[]]>(
  options: Words,
): z.ZodType<Words[number], string> {
  return z.string().trim().toLowerCase().pipe(z.enum(options));
}

/** One value, or a list of them. */
export function oneOrMany<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.preprocess(
    (value) => (value === undefined || value === null ? [] : [value].flat()),
    z.array(item),
  );
}

export function parseShape<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const { path, message, code } = issues.find((issue) => issue.code === 'unrecognized_keys') ?? issues[0]!;
  const where = path.length > 0 ? `, at ${path.join('.')}` : '';
  throw new Mistake(
    code === 'unrecognized_keys' ? 'UNKNOWN_KEY' : 'BAD_VALUE',
    `${what}${where}: ${message.replace(/(?<![.?])$/, '.')}`,
  );
}

/** A step is of the kind that one of its keys names. */
export function kindOfStep<Kind extends string>(
  step: unknown,
  shapes: Record<Kind, unknown>,
  where: string,
): Kind {
  const kinds = Object.keys(shapes) as Kind[];
  const keys = typeof step === 'object' && step !== null ? Object.keys(step) : [];
  const kind = keys.find((key): key is Kind => kinds.includes(key as Kind));
  if (kind) return kind;
  throw new Mistake(
    'UNKNOWN_KEY',
    `${where}: a step needs one of the keys ${kinds.join(', ')}.${keys[0] ? suggest(keys[0], kinds).replace(/ It can.*/, '') : ''}`,
  );
}
