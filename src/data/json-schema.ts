import { Ajv, type ErrorObject, type Options, type ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { LRUCache } from 'lru-cache';
import { RE2JS } from 're2js';
import { longIntegersIn, mapLeaves, rounded } from './integers.ts';
import { readJson, writeJson, type Json, type JsonObject } from './json.ts';

/** An author's regular expression, compiled to run in linear time. */
export function compilePattern(pattern: string, flags = 0): RE2JS {
  try {
    return RE2JS.compile(RE2JS.translateRegExp(pattern), flags);
  } catch (error) {
    const cause = /\(\?<?[=!]/.test(pattern)
      ? 'lookahead and lookbehind are not supported'
      : (error as Error).message;
    throw new Error(`the pattern ${pattern} cannot be used: ${cause}`, { cause: error });
  }
}

function linearRegExp(pattern: string): { test(text: string): boolean; toString(): string } {
  const compiled = compilePattern(pattern);
  // Ajv shares patterns by their string form.
  return { test: (text) => compiled.matcher(text).find(), toString: () => pattern };
}
linearRegExp.code = 'linearRegExp';

const OPTIONS: Options = {
  strict: false,
  logger: false,
  addUsedSchema: false,
  ownProperties: true,
  // A large pack has thousands of small schemas, and optimising each costs more than it saves.
  code: { regExp: linearRegExp, optimize: false },
};

/** People give a time of day with no seconds and no offset, both of which RFC 3339 demands. */
const TIME_OF_DAY = /^([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?$/i;

const validators: { draft7?: Ajv; draft2020?: Ajv } = {};

function validatorFor(schema: JsonObject): Ajv {
  const modern =
    typeof schema.$schema === 'string'
      ? !/draft-0\d/.test(schema.$schema)
      : !/"items":\[/.test(writeJson(schema));
  return modern
    ? (validators.draft2020 ??= withFormats(new Ajv2020(OPTIONS)))
    : (validators.draft7 ??= withFormats(new Ajv(OPTIONS)));
}

function withFormats(ajv: Ajv): Ajv {
  formats.default(ajv);
  return ajv.addFormat('time', TIME_OF_DAY);
}

function inWords({ instancePath, keyword, message, params }: ErrorObject): string {
  const place = instancePath.slice(1).replaceAll('/', '.') || 'the value';
  if (keyword === 'enum') return `${place} must be one of ${(params.allowedValues as Json[]).join(', ')}`;
  if (keyword === 'additionalProperties') return `${place} must not have "${params.additionalProperty}"`;
  return `${place} ${message}`;
}

/** Many slots have the same schema, and compiling one takes long. */
const compiled = new LRUCache<string, (value: Json) => string | undefined>({
  max: 500,
  memoMethod: (text) => compileAfresh(rounded(readJson(text) as JsonObject)),
});

/** A check that gives a value's first problem in words, or undefined. Throws where the schema is bad. */
export function compileSchema(schema: JsonObject): (value: Json) => string | undefined {
  const limits = longIntegersIn(schema);
  const usual = checkWithStandIns(schema, limits);
  return (value) => {
    const own = longIntegersIn(value);
    return (own.length > 0 ? checkWithStandIns(schema, [...limits, ...own]) : usual)(value);
  };
}

/** Ajv knows only doubles. Each long integer gets a near one of its own, in order, so bounds and lists stay exact. */
function checkWithStandIns(schema: JsonObject, integers: bigint[]): (value: Json) => string | undefined {
  if (integers.length === 0) return compiled.memo(writeJson(schema));
  const standIns = new Map<unknown, number>();
  let least = -Infinity;
  for (const integer of new Set(integers.toSorted((a, b) => (a < b ? -1 : 1)))) {
    const near = Math.max(Number(integer), least, -Number.MAX_VALUE);
    standIns.set(integer, Math.min(near, Number.MAX_VALUE));
    least = near + Math.abs(near) * Number.EPSILON;
  }
  const replaced = <T>(value: T): T => mapLeaves(value, (leaf) => standIns.get(leaf) ?? leaf);
  const check = compiled.memo(writeJson(replaced(schema)));
  const meant = new Map([...standIns].map(([integer, near]) => [`${near}`, String(integer)]));
  return (value) => check(replaced(value))?.replace(/-?\d[\d.e+]{15,}/g, (near) => meant.get(near) ?? near);
}

/** What can fail to compile although the meta-schema accepts it. Any other schema is compiled at its first use. */
const UNSURE = /"(\$\w*|id|nullable|pattern\w*|format[A-Z]\w*)":|"enum":\[\]/;

function compileAfresh(schema: JsonObject): (value: Json) => string | undefined {
  const ajv = validatorFor(schema);
  const own = { ...schema };
  delete own.$schema;
  // An asynchronous validator returns a promise, which would pass every value.
  delete own.$async;
  const plain = !UNSURE.test(writeJson(own)) && ajv.validateSchema(own) === true;
  let validate = plain ? undefined : validatorOf(ajv, own);
  return (value) => ((validate ??= validatorOf(ajv, own))(value) ? undefined : inWords(validate.errors![0]!));
}

function validatorOf(ajv: Ajv, schema: JsonObject): ValidateFunction {
  try {
    return ajv.compile(schema);
  } catch (error) {
    throw new Error(`Bad JSON Schema: ${(error as Error).message}`, { cause: error });
  } finally {
    ajv.removeSchema(schema);
  }
}
