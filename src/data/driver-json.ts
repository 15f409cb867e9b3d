import { readJson, writeJson } from './json.ts';

const [JSON_OID, JSONB_OID] = [114, 3802];

/** Options by which each PostgreSQL driver reads JSON columns with their integers whole. */
export const EXACT_JSON = {
  postgres: {
    types: {
      json: {
        to: JSON_OID,
        from: [JSON_OID, JSONB_OID],
        serialize: (value: unknown) => writeJson(value),
        parse: readJson,
      },
    },
  },
  pglite: { parsers: { [JSON_OID]: readJson, [JSONB_OID]: readJson } },
};
