import { readFile } from 'node:fs/promises';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { parse } from 'yaml';
import { ok, serve } from '../../seeds/example-service.ts';
import { http } from '../support/conversation.ts';
import { startStack, type Stack } from '../support/stack.ts';
import { until } from '../support/until.ts';
import { button, confirm, inBrowser, link, region, say, shows, tabTo } from './console-page.ts';

const MARKUP = '<script>alert(1)</script><img src=x onerror=alert(2)> **bold** [a](javascript:alert(3))';

inBrowser('the inbox, conversations and versions', (open) => {
  let stack: Stack, echo;
  beforeAll(async () => {
    echo = await serve({ 'POST /notes': () => ok({ said: `<i>Heard</i> ${MARKUP}` }) });
    const packs = ['seeds/loan', 'seeds/card-limit', 'test/browser/echo'];
    stack = await startStack({ packs, env: { ECHO_URL: echo.url } });
  });
  afterAll(() => Promise.all([stack.stop(), echo.close()]));

  const TO_APPROVAL = ['I want to raise my card limit', '1234', '9000', 'yes'];
  const at = (page: string) => open(`${stack.url}/console/${page}`);
  const lastReply = async (chat) => (await chat.history()).at(-1).reply?.payload.value ?? '';
  async function talk(messages: string[], id?: string) {
    const chat = stack.conversation(id);
    for (const message of messages) await chat.say(message);
    return chat;
  }

  it('approves a write by keyboard, and the playground hears of it', async () => {
    const customer = await at('');
    await say(customer, ...TO_APPROVAL);
    await shows(customer, 'Waiting for an approval');
    const page = await at('inbox');
    await shows(region(page, 'Approvals'), '9000');
    await tabTo(page, button(page, 'Approve'));
    await page.keyboard.press('Enter');
    await tabTo(page, button(page.getByRole('dialog'), 'Approve'));
    await page.keyboard.press('Enter');
    await shows(customer.getByRole('log'), 'Your limit is now 9,000.00.');
    await shows(page, 'Nothing is waiting');
  });

  it('refuses only once asked, and the customer reads the reason', async () => {
    const chat = await talk(TO_APPROVAL);
    const page = await at(`inbox?id=${chat.id}`);
    await confirm(page, button(page, 'Refuse'), 'Cancel');
    expect((await http(`${stack.url}/api/v1/admin/approvals`)).body).toHaveLength(1);
    await button(page, 'Refuse').click();
    await page.getByLabel('shown to the customer').fill('Please call us.');
    await button(page.getByRole('dialog'), 'Refuse').click();
    await until(async () => (await lastReply(chat)).endsWith('not approved. Please call us.'));
  });

  it('answers a hand-off, and hands it back', async () => {
    const customer = await at('');
    await say(customer, 'I need a loan', 'talk to a human');
    const page = await at('inbox');
    await button(page, 'Show transcript').click();
    await page.getByLabel('Reply to the customer').fill('How can I help?');
    await button(page, 'Send').click();
    await shows(customer.locator('.bubble.operator'), 'How can I help?');
    await say(customer, 'Which rates do you have?');
    await shows(page.getByRole('log'), 'Which rates do you have?');
    await confirm(page, button(page, 'Hand back'), 'Hand back');
    await shows(page, 'Nothing is waiting');
    await customer.getByRole('log').getByText('Please provide customerId').nth(1).waitFor();
  });

  it('settles an unknown outcome, and keeps the dialog open on a result that is not JSON', async () => {
    stack.bank.fail('applications', 500, 20);
    const chat = await talk(['I need a loan', 'customer id 1234, 35000, 24 months', 'yes']);
    stack.bank.mend();
    const page = await at('conversations?attention=unknown');
    await link(page, 'Unknown outcome').click();
    await button(page, 'It succeeded').click();
    await page.getByLabel('Result, as JSON').fill('{applicationId');
    await button(page, 'Settle as succeeded').click();
    await shows(page.getByRole('alert'), 'The result is not JSON');
    await page.getByLabel('Result, as JSON').fill('{"applicationId": "APP-FOUND", "status": "SUBMITTED"}');
    await button(page, 'Settle as succeeded').click();
    await until(async () => (await lastReply(chat)).includes('APP-FOUND'));
  });

  it('retries and skips a stuck delivery', async () => {
    const { id } = await talk(['Hi']);
    await stack.database.query(
      `insert into ce_outbox (conversation_id, turn, attempts, last_error, due_at) values ($1, 1, 3, 'Answered 500', now() + interval '1 day')`,
      [id],
    );
    const page = await at('inbox');
    await shows(region(page, 'Stuck deliveries'), 'Answered 500');
    await button(page, 'Retry now').click();
    await shows(page.getByRole('status'), 'Sending turn 1');
    expect(await stack.database.query('select turn from ce_outbox where due_at <= now()')).toHaveLength(1);
    await confirm(page, button(page, 'Skip'), 'Skip');
    await shows(page, 'Nothing is waiting');
  });

  it('shows markup in a message, a slot and a tool result as text', async () => {
    const page = await at('');
    const madeElements = () =>
      page.locator('main :is(script, img, i, b, strong, a[href^=javascript])').count();
    await say(page, 'keep a note', MARKUP, 'yes');
    await shows(page.locator('.bubble.user'), MARKUP);
    await shows(region(page, 'Slots'), MARKUP);
    await link(page, 'Approval').click();
    await shows(region(page, 'Approvals'), MARKUP);
    expect(await madeElements()).toBe(0);
    await confirm(page, button(page, 'Approve'), 'Approve');
    await shows(page, 'Nothing is waiting');
    await link(page, 'Playground').click();
    await shows(page.locator('.bubble.assistant'), `The service said <i>Heard</i> ${MARKUP}`);
    await region(page, 'Trace').getByText('note.kept').click();
    await shows(region(page, 'Trace'), `"said": "<i>Heard</i> ${MARKUP}"`);
    expect(await madeElements()).toBe(0);
    await say(page, MARKUP);
    await link(page, 'Conversations').click();
    await shows(page.getByRole('table'), MARKUP);
    expect(await madeElements()).toBe(0);
  });

  it('finds a conversation, pages its transcript, links to Temporal and saves it as a test', async () => {
    await talk([...Array.from({ length: 43 }, () => 'Hi'), 'I need a loan'], 'long+one@branch');
    const url = await stack.addGateway({ temporalUiUrl: 'http://127.0.0.1:8233' });
    const page = await open(`${url}/console/conversations`);
    await page.getByLabel('Search').fill('no such thing');
    await shows(page, 'No conversation matches');
    await page.getByLabel('Search').fill('ONE@');
    await page.getByLabel('Intent').selectOption('LOAN_APPLICATION');
    await link(page, 'long+one@branch').click();
    await button(page, /^Turn 44/).waitFor();
    expect(await page.locator('.exchange').count()).toBe(40);
    await button(page, 'Show earlier turns').click();
    await button(page, /^Turn 1 /).waitFor();
    expect(await page.locator('.exchange').count()).toBe(44);
    expect(await link(page, 'Open in Temporal').getAttribute('href')).toMatch(
      /:8233\/.*\/long%2Bone%40branch$/,
    );

    const [download] = await Promise.all([
      page.waitForEvent('download'),
      button(page, 'Save as test').click(),
    ]);
    expect(download.suggestedFilename()).toMatch(/\.test\.yaml$/);
    expect(parse(await readFile(await download.path(), 'utf8')).tests[0].turns).toHaveLength(44);
    await page.goBack();
    expect(await page.getByLabel('Search').inputValue()).toBe('ONE@');
  });

  it('shows what a version changed, and rolls back', async () => {
    await stack.publish((rows) => (rows.ce_response[0].exact_text = 'Good day.'));
    expect(await lastReply(await talk(['Hi']))).toBe('Good day.');
    const page = await at('versions');
    await shows(region(page, 'Changes'), '-> "Good day."');
    await link(page, /^Version 1/).click();
    await button(page, 'Roll back to this').click();
    await shows(page.getByRole('dialog'), '"Good day." ->');
    await button(page, 'Roll back').click();
    await shows(page.getByRole('status'), 'Version 3 is now active');
    expect(await lastReply(await talk(['Hi']))).toBe('Hi, how can I help you today?');
  });

  it('fits every page on a phone', async () => {
    const { id } = await talk([...TO_APPROVAL, 'x'.repeat(400)], 'y'.repeat(128));
    const page = await open(`${stack.url}/console/`, { viewport: { width: 360, height: 700 } });
    const pages = {
      '': '.starters',
      'flow?intent=LOAN_APPLICATION': '.node',
      conversations: 'td',
      [`conversations?id=${id}`]: '.step',
      inbox: '.item',
      versions: '.version-list',
    };
    for (const [path, content] of Object.entries(pages)) {
      await page.goto(`${stack.url}/console/${path}`);
      await page.locator(content).first().waitFor();
      const spill = await page
        .locator('html, main')
        .evaluateAll((all) => all.map((one) => one.scrollWidth - one.clientWidth));
      expect(spill, path).toEqual([0, 0]);
    }
  });
});
