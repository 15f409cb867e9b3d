/**
 * Both drivers hand over JSON already parsed. Drizzle's own `json` and `jsonb` parse a string a second time,
 * which turns the stored string "42" into a number, so the schema uses these.
 */
import { customType } from 'drizzle-orm/pg-core';
import { writeJson, type Json } from '../../data/json.ts';

const column = (type: string) =>
  customType<{ data: Json; driverData: string }>({
    dataType: () => type,
    toDriver: (value) => writeJson(value),
  });

export const jsonb = column('jsonb');

/** Keeps the order of keys, so that a turn which is run again sees exactly what it saw the first time. */
export const json = column('json');
