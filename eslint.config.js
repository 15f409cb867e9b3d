import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import tseslint from 'typescript-eslint';

// Which folder may import which is in .dependency-cruiser.js.
const refusing = (files, regex, message) => ({
  files,
  rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns: [{ regex, message }] }] },
});

const WITHOUT_IO = ['src/{data,effects,expressions,language,engine}/**'];

export default defineConfig(
  { ignores: ['.turnkeep', 'coverage', 'dist'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    rules: {
      eqeqeq: ['error', 'smart'],
      'no-eval': 'error',
      'no-new-func': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
    },
  },
  {
    files: ['**/*.js'],
    languageOptions: { globals: { console: 'readonly', process: 'readonly', URL: 'readonly' } },
  },
  {
    files: ['src/**/*.ts', 'seeds/**/*.ts', 'examples/**/*.ts', 'worker.ts', 'console/**/*.{ts,tsx}'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/await-thenable': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
    },
  },
  refusing(
    WITHOUT_IO,
    '^(@temporalio/|drizzle-orm|postgres$|@electric-sql/|openai|fastify|pino|(node:)?(fs|net|tls|dns|dgram|https?|http2|child_process|worker_threads)(/|$))',
    'The engine does no I/O. It reaches the outside through Effects.',
  ),
  refusing(
    ['src/workflows/**'],
    '^(?!\\.|@temporalio/workflow$)',
    'Workflow code imports only @temporalio/workflow and types.',
  ),
  { files: ['console/src/**/*.{ts,tsx}'], extends: [reactHooks.configs.flat.recommended] },
  {
    files: WITHOUT_IO,
    rules: { 'no-restricted-globals': ['error', 'fetch', 'process'] },
  },
  {
    files: ['src/**'],
    ignores: ['src/data/json.ts'],
    rules: {
      'no-restricted-properties': [
        'error',
        { object: 'JSON', property: 'parse', message: 'It rounds long integers. Use readJson.' },
        { object: 'JSON', property: 'stringify', message: 'It throws at a long integer. Use writeJson.' },
      ],
    },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
);
