import { isAbsolute, join } from 'node:path';
import { defineConfig, normalizePath, type Plugin } from 'vite';
import { CONSOLE_SOURCES } from '../src/gateway/console/console-build.ts';

const sources = CONSOLE_SOURCES.map((path) => normalizePath(join(import.meta.dirname, '..', path)));

/** A checkout rebuilds when a listed source changes, so an import from elsewhere could go stale. */
const onlyListedSources: Plugin = {
  name: 'only-listed-sources',
  moduleParsed({ id }) {
    if (!isAbsolute(id) || id.includes('/node_modules/') || sources.some((path) => id.startsWith(path)))
      return;
    this.error(`The console imports ${id}. Import only its types, or add it to CONSOLE_SOURCES.`);
  },
};

export default defineConfig({
  base: './',
  logLevel: 'warn',
  plugins: [onlyListedSources],
  build: {
    emptyOutDir: true,
    // The Content-Security-Policy allows no data: address.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    license: { fileName: 'licenses.md' },
    rolldownOptions: { checks: { moduleLevelDirective: false, pluginTimings: false } },
  },
});
