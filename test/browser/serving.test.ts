import { once } from 'node:events';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { buildConsole } from '../../src/gateway/console/console-build.ts';
import { http } from '../support/conversation.ts';
import { startStack, type Stack } from '../support/stack.ts';
import { button, confirm, inBrowser, link, say, shows } from './console-page.ts';

const keys = { app: ['app-key'], admin: ['admin-key'] };
let stack: Stack, url: string;
beforeAll(async () => {
  stack = await startStack({ publish: false });
  url = await stack.addGateway({ keys });
});
afterAll(() => stack.stop());

it('serves the page to anyone under a strict policy, and lets only its hashed files be cached', async () => {
  const page = await fetch(`${url}/console`);
  expect(page.url).toBe(`${url}/console/`);
  expect(page.headers.get('cache-control')).toBe('no-cache');
  expect(page.headers.get('content-security-policy')).toMatch(/^default-src 'none'.*frame-ancestors 'none'/);
  const html = await page.text();
  expect(await (await fetch(`${url}/console/inbox?id=1`)).text()).toBe(html);
  const script = await fetch(new URL(/src="(.*?)"/.exec(html)![1], page.url));
  expect(script.headers.get('cache-control')).toContain('immutable');
  expect(await script.text()).not.toContain('react-devtools');
  for (const file of ['missing.js', '..%2Findex.html', '..%2F..%2F..%2F..%2F..%2Fpackage.json', '%00', '%2F'])
    expect([400, 403, 404], file).toContain((await fetch(`${url}/console/assets/${file}`)).status);
  const { paths } = (await http(`${stack.url}/api/v1/openapi.json`)).body;
  expect(Object.keys(paths).filter((path) => path.startsWith('/console'))).toEqual([]);
});

it('builds for two callers at once', async () => {
  const parent = await mkdtemp(join(tmpdir(), 'turnkeep-console-'));
  onTestFinished(() => rm(parent, { recursive: true }));
  const folders = ['one', 'two'].map((name) => join(parent, name));
  await Promise.all(folders.map(buildConsole));
  for (const folder of folders) expect(await readdir(folder)).toContain('index.html');
});

inBrowser('signing in, and pages with nothing to show', (open) => {
  async function signIn(page, key: string) {
    await page.getByLabel('Admin key').fill(key);
    await button(page, 'Sign in').click();
  }

  it('says what is missing on each page of a new deployment', async () => {
    const page = await open(`${stack.url}/console/`);
    const empty = {
      '': 'Nothing is published',
      flow: 'No intents',
      conversations: 'No conversations yet',
      'conversations?id=nobody': 'No such conversation',
      inbox: 'Nothing is waiting',
      versions: 'Nothing is published',
      elsewhere: 'There is no such page',
    };
    for (const [path, text] of Object.entries(empty)) {
      await page.goto(`${stack.url}/console/${path}`);
      await shows(page, text);
    }
  });

  it('shows that it is loading, then the error, and recovers', async () => {
    const page = await open(`${stack.url}/console/`, { expected: [/ERR_FAILED/] });
    let fail!: () => void;
    const failing = new Promise<void>((resolve) => (fail = resolve));
    await page.route('**/admin/conversations?*', (route) => failing.then(() => route.abort()));
    await link(page, 'Conversations').click();
    await shows(page, 'Loading');
    fail();
    await shows(page.getByRole('alert'), 'No gateway answers');
    await page.unroute('**/admin/conversations?*');
    await link(page, 'Inbox').click();
    await link(page, 'Conversations').click();
    await shows(page, 'No conversations yet');
  });

  it('tells a wrong key from an app key, and asks again once a key is withdrawn', async () => {
    const page = await open(`${url}/console/inbox`, { expected: [/status of 40[13]/] });
    await signIn(page, 'wrong');
    await shows(page.getByRole('alert'), 'does not know this key');
    await signIn(page, 'app-key');
    await shows(page.getByRole('alert'), 'TURNKEEP_ADMIN_KEYS');
    expect(await page.evaluate('sessionStorage.length')).toBe(0);
    await page.evaluate(`sessionStorage.setItem('turnkeep.session', '{"key": "withdrawn"}')`);
    await page.reload({ waitUntil: 'commit' });
    await page.getByLabel('Admin key').waitFor();
    expect(await page.evaluate('sessionStorage.length')).toBe(0);
  });

  it("works behind a proxy's path prefix, records the operator, and keeps the key in the tab alone", async () => {
    const proxy = createServer((incoming, outgoing) => {
      const { method, headers, url: path = '' } = incoming;
      if (!path.startsWith('/bank/chat/')) return void outgoing.writeHead(404).end();
      const onward = request(url + path.slice('/bank/chat'.length), { method, headers }, (answer) =>
        answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers)),
      );
      incoming.pipe(onward.on('error', () => outgoing.destroy()));
      outgoing.on('close', () => onward.destroy());
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => proxy.close().closeAllConnections());
    await stack.publish();

    const page = await open(`http://127.0.0.1:${(proxy.address() as any).port}/bank/chat/console`);
    await page.getByLabel('Your name').fill('night shift');
    await signIn(page, ' admin-key ');
    await say(page, 'I need a loan', 'talk to a human');
    await link(page, 'Flow').click();
    await page.reload();
    await page.locator('.node[aria-current=true]').waitFor();
    await link(page, /^Inbox/).click();
    await confirm(page, button(page, 'Hand back'), 'Hand back');
    await shows(page, 'Nothing is waiting');
    const actions = (await http(`${stack.url}/api/v1/admin/actions`)).body;
    expect(actions.find(({ action }) => action.endsWith('hand-back')).operator).toBe('night shift');
    expect(await page.context().storageState()).toEqual({ cookies: [], origins: [] });
    await button(page, 'Sign out').click();
    await page.getByLabel('Admin key').waitFor();
    expect(await page.evaluate('sessionStorage.length')).toBe(0);
  });
});
