/** All that reads, replays or erases what conversations have stored. */
import assert from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import { inTurn, type Figure } from '../figures.ts';
import { loanLines } from '../loan-messages.ts';
import { editorAt, userAt } from '../user.ts';
import { call, command, type Site } from './site.ts';
import { atBothSizes, growth, medianMs, scaled, times, type Size } from './sizes.ts';
import { listen } from './streaming.ts';

const TURNS: Size = [25, 'turns'];
const CONVERSATIONS: Size = [200, 'conversations'];
const RECORDED = 20;

/** Temporal removes a run that has just continued as new only once it has booked that run's end. */
const SETTLED_MS = 60_000;

type Work = (id: string, turns: number) => Promise<unknown>;

let held: Promise<{ pairs: string[][]; since: number }> | undefined;

/** Two conversations of each length, since the route and the command each need one to erase. */
async function hold(url: string) {
  const conversation = async (turns: number) => {
    const { id, turn } = await editorAt(url);
    await inTurn(turns - 2, turn);
    return id;
  };
  const pairs = await atBothSizes(TURNS, (turns) => Promise.all(times(2, () => conversation(turns))));
  return { pairs, since: Date.now() };
}

async function onHeld(site: Site) {
  const url = await site.serve();
  const { pairs, since } = await (held ??= hold(url));
  const figure = (name: string, runs: number, work: Work, which = 0) =>
    scaled(name, TURNS, (turns) =>
      medianMs(runs, () => work(pairs[turns === TURNS[0] ? 0 : 1][which], turns)),
    );
  return { url, api: `${url}/api/v1`, since, figure, run: (...args: string[]) => command(args, site.env) };
}

export async function* records(site: Site): AsyncGenerator<Figure> {
  const { url, api, figure, run } = await onHeld(site);
  const everyPage = async (path: string) => {
    for (let next: string | undefined = '?after=0'; next;)
      ({ next } = await call(`${api}/conversation/${path}${next}`));
  };

  yield await figure('`GET history`, every page', 5, (id) => everyPage(`history/${id}`));
  yield await figure('`GET audit`, every page', 5, (id) => everyPage(`audit/${id}`));
  yield await figure('`GET trace`, every page', 5, (id) => everyPage(`audit/${id}/trace`));
  yield await figure('`GET trace`, one turn', 9, (id) =>
    call(`${api}/conversation/audit/${id}/trace?turn=12`),
  );
  yield await figure('SSE: from the first event', 5, async (id, turns) => {
    const listener = await listen(url, id, '?after=0');
    await inTurn(turns, listener.nextReply);
    listener.close();
  });
  yield await figure('`replay`, one conversation', 1, (id) =>
    run('replay', 'seeds/loan', '--conversation', id),
  );
  yield await figure('`GET export`', 3, (id) => call(`${api}/admin/conversations/${id}/export`));
  yield await figure('`conversation export`', 1, (id) => run('conversation', 'export', id));
}

export async function* erase(site: Site): AsyncGenerator<Figure> {
  const { api, since, figure, run } = await onHeld(site);
  await sleep(Math.max(0, since + SETTLED_MS - Date.now()));
  yield await figure('`POST erase`', 1, async (id) => {
    const { found } = JSON.parse((await call(`${api}/admin/conversations/${id}/erase`, {})).text);
    assert(found);
  });
  yield await figure('`conversation erase`', 1, (id) => run('conversation', 'erase', id), 1);
}

/** Whole loans, with their tools' results. To save time most are copies, under new ids, of those that were held. */
export async function* replay(site: Site): AsyncGenerator<Figure> {
  const url = await site.serve();
  const users = times(RECORDED, () => userAt(url));
  await Promise.all(
    users.map(async (user) => {
      for (const { text } of loanLines('plain')) await user.say(text);
    }),
  );
  for (const table of ['ce_conversation', 'ce_inbox']) {
    await site.database.query(
      `insert into ${table} select copy.* from ${table} held, generate_series(1, $2::int) number,
        jsonb_populate_record(held, jsonb_build_object('conversation_id', conversation_id || '.' || number)) copy
      where held.conversation_id = any(string_to_array($1, ' '))`,
      [users.map(({ id }) => id).join(' '), (CONVERSATIONS[0] * 10) / RECORDED - 1],
    );
  }
  const runs = await atBothSizes(CONVERSATIONS, async (size) => {
    const run = await command(['replay', 'seeds/loan', '--last', `${size}`], site.env);
    assert.match(run.output.replaceAll(',', ''), new RegExp(`Replayed ${size * 5} of ${size * 5} turns`));
    return run;
  });
  yield growth(
    '`replay`, 5 turns each',
    CONVERSATIONS,
    runs.map(({ ms }) => ms),
  );
  yield growth(
    'Its peak memory',
    CONVERSATIONS,
    runs.map(({ megabytes }) => megabytes),
    'MB',
  );
}
