import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const folders = (process.env.PATH ?? '').split(delimiter);

export const chromiumPath =
  process.env.CHROMIUM_PATH ||
  NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);

export const NO_BROWSER = 'need Chromium, and none is on PATH. Install it, or set CHROMIUM_PATH';

export function launchChromium() {
  return chromium.launch({ executablePath: chromiumPath, args: ['--disable-gpu', '--disable-quic'] });
}
