import { defineConfig } from 'vitest/config';

// The examples import the package by its name, which must mean the source here and never dist/.
const resolve = {
  alias: [{ find: /^turnkeep\/(\w+)$/, replacement: `${import.meta.dirname}/src/exports/$1.ts` }],
};

export default defineConfig({
  test: {
    projects: [
      {
        resolve,
        test: {
          name: 'unit',
          chaiConfig: { truncateThreshold: 400 },
          include: ['test/**/*.test.ts'],
          exclude: ['test/integration/**', 'test/browser/**'],
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
      {
        resolve,
        test: {
          name: 'integration',
          chaiConfig: { truncateThreshold: 400 },
          include: ['test/{integration,browser}/**/*.test.ts'],
          globalSetup: 'test/support/global-setup.ts',
          testTimeout: 180_000,
          hookTimeout: 180_000,
          // These mostly wait, for timeouts and restarts, so more run at once than there may be cores.
          maxWorkers: 3,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
