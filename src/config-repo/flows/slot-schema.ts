import { readJson, writeJson, type JsonObject } from '../../data/json.ts';
import type { SlotSpec } from './flow-shape.ts';

/** With its cents, the largest amount stays within the 15 digits that a JSON number holds exactly. */
const LARGEST_AMOUNT = 1e12;
const FORMATS = ['date', 'time', 'email', 'phone'];

/** A slot's JSON Schema. One with no type takes its kind from its name, and an amount is money. */
export function slotSchema(name: string, spec: SlotSpec, isChoice: boolean): JsonObject {
  const {
    type,
    format,
    kind,
    aliases,
    unit,
    currency,
    direction,
    verbatim,
    secret,
    sensitive,
    validate,
    ...plain
  } = spec;
  const untyped = !type && !format && !plain.enum && !isChoice;
  const money =
    type === 'money' || format === 'money' || currency !== undefined || (untyped && /amount$/i.test(name));
  const textual =
    (type && type !== 'integer' && type !== 'number' && type !== 'boolean') ||
    format ||
    plain.pattern ||
    kind ||
    verbatim ||
    secret;
  const typed = money
    ? moneySchema(currency, plain.minimum)
    : {
        type: textual ? 'string' : type,
        format: FORMATS.includes(type ?? '') ? type : format,
        'x-unit': unit,
      };
  const keywords = {
    ...typed,
    ...plain,
    aliases: aliases.length > 0 ? aliases : undefined,
    'x-kind': kind,
    'x-direction': direction,
    'x-verbatim': verbatim,
    'x-secret': secret,
    'x-sensitive': sensitive,
    'x-validate': validate,
  };
  return readJson(writeJson(keywords)) as JsonObject;
}

function moneySchema(currency: string | undefined, minimum: SlotSpec['minimum']): JsonObject {
  const decimals = currency
    ? new Intl.NumberFormat('en', { style: 'currency', currency }).resolvedOptions().maximumFractionDigits!
    : 2;
  const floor: JsonObject = minimum === undefined ? { exclusiveMinimum: 0 } : {};
  return {
    type: 'number',
    ...floor,
    maximum: LARGEST_AMOUNT,
    'x-unit': currency ?? 'money',
    'x-decimals': decimals,
  };
}
