/** Each way to publish, and the first turn after it. Every one of them makes a new version. */
import assert from 'node:assert';
import { timed, type Figure } from '../figures.ts';
import { userAt } from '../user.ts';
import { INTENTS } from './authoring.ts';
import { manyIntents, writePack } from './packs.ts';
import { call, command, type Site } from './site.ts';
import { atBothSizes, growth } from './sizes.ts';

export async function* publish(site: Site): AsyncGenerator<Figure> {
  const url = await site.serve();
  const api = `${url}/api/v1`;
  site.forgetPack();
  const taken = await atBothSizes(INTENTS, async (size): Promise<Record<string, number>> => {
    const pack = writePack(site.folder, 'published', { 'pack.yaml': manyIntents(size) });
    const { ms } = await command(['config', 'apply', pack], site.env);
    const firstTurn = await timed(async () => {
      assert.equal((await userAt(url).say('order item7x')).intent, 'REQUEST_7');
    });
    const { rows } = JSON.parse((await call(`${api}/admin/config/export`)).text);
    rows.ce_response[0].exact_text += ' Thank you.';
    const overHttp = await timed(() => call(`${api}/admin/config/apply`, { rows }));
    await site.database.query(
      `update ce_intent set description = 'Edited' where intent_code = 'REQUEST_1'`,
      [],
    );
    return {
      '`config apply`': ms,
      'The first turn after it': firstTurn,
      '`POST config/apply`': overHttp,
      '`POST cache/refresh`': await timed(() => call(`${api}/cache/refresh`, {})),
      '`POST config/rollback`': await timed(() => call(`${api}/admin/config/rollback`, {})),
    };
  });
  for (const name of Object.keys(taken[0]))
    yield growth(
      name,
      INTENTS,
      taken.map((one) => one[name]),
    );
}
