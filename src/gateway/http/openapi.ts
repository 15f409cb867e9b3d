import swagger from '@fastify/swagger';
import type { FastifyInstance } from 'fastify';
import { jsonSchemaTransform } from 'fastify-type-provider-zod';

/** Describes the routes that are registered after it, from the schemas that check them. */
export function serveOpenApi(app: FastifyInstance): void {
  void app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: {
        title: 'Turnkeep',
        version: '1',
        description: 'The conversation routes answer under /api/v2 too.',
      },
      components: {
        securitySchemes: {
          key: {
            type: 'http',
            scheme: 'bearer',
            description: "An app key, an admin key or an end user's JWT",
          },
          streamToken: { type: 'apiKey', in: 'query', name: 'token' },
        },
      },
      security: [{ key: [] }],
    },
    transform: (route) =>
      route.url.startsWith('/api/v2/')
        ? { url: route.url, schema: { hide: true } }
        : jsonSchemaTransform(route),
  });
  app.get('/api/v1/openapi.json', { schema: { hide: true } }, () => app.swagger());
}
