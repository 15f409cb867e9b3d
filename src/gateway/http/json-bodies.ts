/** The gateway's JSON, in and out. Fastify's own would round long integers. */
import { isUtf8 } from 'node:buffer';
import type { FastifyInstance } from 'fastify';
import { ResponseSerializationError } from 'fastify-type-provider-zod';
import type { z } from 'zod';
import { Refusal } from '../../client/refusal.ts';
import { mayHoldLongInteger, parseJson, writeJson } from '../../data/json.ts';

export function speakOnlyJson(app: FastifyInstance): void {
  const parse = app.getDefaultJsonParser('error', 'error');
  app.removeAllContentTypeParsers();
  app.addContentTypeParser<Buffer>('application/json', { parseAs: 'buffer' }, (request, body, done) => {
    // Decoding would put U+FFFD in place of such bytes, and so change a user's words.
    if (!isUtf8(body)) return done(new Refusal('INVALID_REQUEST', 'The body is not UTF-8.'));
    const text = body.toString().replace(/^\uFEFF/, '');
    // Fastify's parser goes first for its refusals, such as that of a `__proto__` key.
    void parse(request, text, (error, rounded) => {
      if (error || !mayHoldLongInteger(text)) return done(error, rounded);
      const exact = parseJson(text);
      done(
        exact === undefined ? new Refusal('INVALID_REQUEST', 'The body is nested too deeply.') : null,
        exact,
      );
    });
  });
  app.setSerializerCompiler<z.ZodType>(({ schema, method, url }) => (data) => {
    const { data: reply, error } = schema.safeEncode(data);
    if (error) throw new ResponseSerializationError(method, url, { cause: error });
    return writeJson(reply);
  });
}
