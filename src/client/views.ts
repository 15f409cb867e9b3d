/** How much of a turn an end user sees. Whatever is not named here stays hidden from them. */
import { isObject, type Json, type JsonObject } from '../data/json.ts';
import type { Reply } from '../engine/index.ts';

const REPLY_FIELDS = [
  'success',
  'intent',
  'state',
  'payload',
  'errorCode',
  'choices',
  'expects',
  'responseKey',
  'waitingFor',
  'from',
] as const;

const CONTEXT_KEYS = [
  'intent',
  'state',
  'missing_fields',
  'interaction_mode',
  'interaction_contract',
  'finished',
  'notices',
];

const PROGRESS_FIELDS = ['eventType', 'level', 'text', 'message', 'errorMessage'];
const PROGRESS_METADATA = ['severity', 'theme', 'icon', 'progress', 'total'];

export function replyForUser<Shown extends object>(reply: Shown): Pick<Shown, keyof Shown & ReplyField> {
  return only(reply, REPLY_FIELDS) as Pick<Shown, keyof Shown & ReplyField>;
}

type ReplyField = (typeof REPLY_FIELDS)[number];

export function contextForUser({ context, slotNames }: Reply): JsonObject {
  const slots = Object.entries(only(context, slotNames)).map(([name, value]) => [name, ownPart(value)]);
  return { ...only(context, CONTEXT_KEYS), ...(Object.fromEntries(slots) as JsonObject) };
}

export function progressForUser(progress: JsonObject): JsonObject {
  const metadata = isObject(progress.metadata) ? only(progress.metadata, PROGRESS_METADATA) : {};
  return { ...only(progress, PROGRESS_FIELDS), metadata };
}

/** A slot that was chosen from a list also keeps fields of the tool's result, which the user was never shown. */
function ownPart(value: Json): Json {
  return isObject(value) && 'value' in value && 'label' in value ? only(value, ['value', 'label']) : value;
}

function only(source: object, keys: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(source).filter(([key]) => keys.includes(key)));
}
