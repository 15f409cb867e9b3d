import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished } from 'vitest';
import { chromiumPath, launchChromium, NO_BROWSER } from './chromium.ts';

export function inBrowser(name: string, tests: (open: ReturnType<typeof useBrowser>) => void) {
  // Vitest drops what a file with only skipped tests logs through `console`.
  if (!chromiumPath) process.stderr.write(`Skipped: the browser tests of ${name} ${NO_BROWSER}.\n`);
  describe.skipIf(!chromiumPath)(name, () => tests(useBrowser()));
}

/** Gives `open`. A test fails if a page that it opened logs an error or a warning that it did not expect. */
function useBrowser() {
  let browser: Browser;
  beforeAll(async () => void (browser = await launchChromium()));
  afterAll(() => browser?.close());
  return async (
    url: string,
    { expected = [], ...options }: BrowserContextOptions & { expected?: RegExp[] } = {},
  ) => {
    const context = await browser.newContext(options);
    context.setDefaultTimeout(60_000);
    const errors: string[] = [];
    context.on(
      'console',
      (entry) => ['error', 'warning'].includes(entry.type()) && errors.push(entry.text()),
    );
    context.on('weberror', (error) => errors.push(String(error.error())));
    context.on('dialog', (dialog) => errors.push(`A script opened a dialog: ${dialog.message()}`));
    onTestFinished(async () => {
      const unexpected = errors.filter((error) => !expected.some((pattern) => pattern.test(error)));
      await context.close();
      expect(unexpected).toEqual([]);
    });
    const page = await context.newPage();
    await page.goto(url);
    return page;
  };
}

export const button = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole('button', { name, exact: true });
export const link = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole('link', { name, exact: true });
export const region = (within: Page | Locator, name: string) =>
  within.getByRole('region', { name, exact: true });

/** Waits until the text is shown there. */
export const shows = (within: Page | Locator, text: string | RegExp) =>
  within.getByText(text).filter({ visible: true }).first().waitFor();

export async function type(page: Page, message: string, field = 'Message') {
  await page.locator('.composer button[aria-disabled=false]').waitFor();
  await page.getByLabel(field, { exact: true }).fill(message);
  await page.keyboard.press('Enter');
}

/** Says each in the playground, and waits for its turn. */
export async function say(page: Page, ...messages: string[]) {
  for (const message of messages) {
    await page.getByRole('log').waitFor({ state: 'attached' });
    const turns = await page.locator('.exchange').count();
    await type(page, message);
    await page.locator('.exchange').nth(turns).waitFor();
    await page.locator('.composer button[aria-disabled=false]').waitFor();
  }
}

/** Presses a button that asks first, and then the dialog's own. */
export async function confirm(page: Page, opener: Locator, verb: string) {
  await opener.click();
  await button(page.getByRole('dialog'), verb).click();
}

/** Presses Tab until it has the focus. */
export async function tabTo(page: Page, target: Locator) {
  await target.waitFor();
  for (let presses = 0; presses < 150; presses++) {
    if (await target.evaluate((element) => element.matches(':focus'))) return;
    await page.keyboard.press('Tab');
  }
  throw new Error(`Tab never reaches ${target}.`);
}
