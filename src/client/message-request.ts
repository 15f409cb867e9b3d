/** The one definition of a message, whether it comes by HTTP, through the client or as a signal. */
import { z } from 'zod';
import type { JsonObject } from '../data/json.ts';
import { MAX_BODY_BYTES } from '../workflows/messages.ts';
import { Refusal } from './refusal.ts';

const MAX_CHARACTERS = 16_000;
const MAX_DEPTH = 32;
const MAX_SKEW_MS = 300_000;
export const MAX_TURN = 2 ** 31 - 1;

const text = () => z.string('must be a string');

export const conversationId = text().regex(
  /^(?!\.+$)[A-Za-z0-9._:@+-]{1,128}$/,
  'must be 1 to 128 characters from A-Z a-z 0-9 . _ : @ + -, and not dots alone',
);

export const messageId = text().regex(/^[\x20-\x7e]{1,256}$/, 'must be 1 to 256 printable ASCII characters');

export const customer = z
  .strictObject(
    {
      id: text().min(1, 'must not be empty').max(256, 'is longer than 256 characters'),
      claims: z.record(z.string(), z.unknown(), 'must be an object').nullish(),
    },
    'must be {id, claims?}',
  )
  .superRefine(requireStorable);

const sentAt = z.iso
  .datetime({
    offset: true,
    abort: true,
    error: 'must be a time with its offset, such as 2030-01-31T09:30:00Z',
  })
  .refine(
    (time) => Date.parse(time) <= Date.now() + MAX_SKEW_MS,
    "is more than 5 minutes in the future. Check the sender's clock and time zone",
  );

export const messageRequest = z
  .object(
    {
      conversationId: conversationId.nullish(),
      messageId: messageId.nullish(),
      message: text()
        .refine(
          (value) => value.length <= MAX_CHARACTERS || [...value].length <= MAX_CHARACTERS,
          'is longer than 16,000 characters',
        )
        .nullish(),
      reset: z.boolean('must be true or false').nullish(),
      inputParams: z.record(z.string(), z.unknown(), 'must be an object').nullish(),
      inReplyTo: z.int('must be a turn number').min(0).max(MAX_TURN).nullish(),
      customer: customer.nullish().describe("Who the user is. Not with a user's own token."),
      sentAt: sentAt.nullish().describe("When the user sent it. Not with a user's own token."),
      choiceId: text().min(1).max(256).nullish(),
      locale: text()
        .max(64)
        .refine((locale) => intlAccepts(locale, undefined), 'must be a language tag such as en-GB')
        .nullish(),
      timeZone: text()
        .max(64)
        .refine((zone) => intlAccepts(undefined, zone), 'must be a time zone such as Europe/Paris')
        .nullish(),
    },
    'The request must be a JSON object',
  )
  .superRefine((request, context) => {
    if (request.message === undefined && !request.choiceId && !request.reset) {
      context.addIssue({ code: 'custom', path: ['message'], message: 'is required' });
    }
    requireStorable(request, context);
  });

export type MessageRequest = z.infer<typeof messageRequest>;

/** A valid request whose ids are settled. */
export type AddressedRequest = MessageRequest & {
  conversationId: string;
  messageId: string;
  inputParams?: JsonObject | null;
};

export function parse<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const causes = parsed.error.issues.map(({ path, message }) => `${path.join('.')} ${message}`.trim());
  throw new Refusal('INVALID_REQUEST', `${causes.join('; ')}.`);
}

export function requireWithinSize(json: string): void {
  if (Buffer.byteLength(json) > MAX_BODY_BYTES) throw bodyTooLarge();
}

export function bodyTooLarge(): Refusal {
  return new Refusal('BODY_TOO_LARGE', 'The request is larger than 256 KB.');
}

export function requireStorable(request: object, context: z.RefinementCtx): void {
  for (const [field, value] of Object.entries(request)) {
    const message = unstorable(value, 2);
    if (message) context.addIssue({ code: 'custom', path: [field], message });
  }
}

function unstorable(value: unknown, depth: number): string | undefined {
  if (typeof value === 'string') {
    if (value.includes('\0')) return 'contains a NUL character';
    return value.isWellFormed() ? undefined : 'contains a lone surrogate, which is not Unicode text';
  }
  if (typeof value !== 'object' || value === null) return undefined;
  if (depth > MAX_DEPTH) return `is nested more than ${MAX_DEPTH} deep`;
  for (const [key, inner] of Object.entries(value)) {
    const problem = unstorable(key, depth) ?? unstorable(inner, depth + 1);
    if (problem) return problem;
  }
  return undefined;
}

function intlAccepts(locale: string | undefined, timeZone: string | undefined): boolean {
  try {
    new Intl.DateTimeFormat(locale, { timeZone });
    return true;
  } catch {
    return false;
  }
}
