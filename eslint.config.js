import { existsSync } from 'node:fs';
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import tseslint from 'typescript-eslint';

/** The folders of src/ that each may import. Types may come from any, as they leave no trace at run time. */
const MAY_IMPORT = {
  data: [],
  language: [],
  engine: ['language'],
  workflows: [],
  telemetry: [],
  store: ['engine'],
  privacy: ['engine', 'store', 'client', 'workflows'],
  channels: ['engine', 'store', 'client'],
  model: ['engine'],
  'config-repo': ['language', 'engine', 'store'],
  tools: ['engine', 'config-repo', 'exports'],
  client: ['engine', 'store', 'workflows'],
  activities: ['engine', 'store', 'client', 'workflows'],
  replay: ['engine', 'store', 'config-repo', 'client'],
  gateway: ['privacy', 'channels', 'replay', 'store', 'client', 'config-repo', 'workflows'],
  worker: ['privacy', 'channels', 'store', 'client', 'config-repo', 'activities'],
  'pack-tests': ['language', 'engine', 'config-repo', 'tools', 'client'],
  drafting: ['engine', 'config-repo', 'tools', 'pack-tests'],
  cli: [
    'engine',
    'store',
    'model',
    'config-repo',
    'tools',
    'client',
    'gateway',
    'worker',
    'drafting',
    'pack-tests',
    'replay',
    'privacy',
    'channels',
  ],
  exports: ['engine', 'store', 'config-repo', 'client', 'channels', 'gateway', 'cli'],
};

const PACKAGES = {
  engine: {
    regex:
      '^(@temporalio/|drizzle-orm|postgres$|@electric-sql/|openai|fastify|pino|(node:)?(fs|net|tls|dns|dgram|https?|http2|child_process|worker_threads)(/|$))',
    message: 'The engine does no I/O. It reaches the outside through Effects.',
  },
  workflows: {
    regex: '^(?!\\.|@temporalio/workflow$)',
    message: 'Workflow code imports only @temporalio/workflow and types.',
  },
};
PACKAGES.data = PACKAGES.language = PACKAGES.engine;

const boundaries = Object.entries(MAY_IMPORT).map(([folder, listed]) => {
  // Whatever may do I/O may report on it.
  const allowed = [...listed, 'data', ...(PACKAGES[folder] ? [] : ['telemetry'])];
  // By a relative path alone, a folder's own subfolder cannot be told from a neighbour of the same name.
  const isOwn = (other) => other === folder || existsSync(new URL(`src/${folder}/${other}`, import.meta.url));
  const others = Object.keys(MAY_IMPORT).filter((other) => !isOwn(other) && !allowed.includes(other));
  const patterns = [
    {
      regex: `^(\\.\\./)+(${others.join('|')})/`,
      message: `src/${folder} may import only: ${allowed.join(', ') || 'its own files'}.`,
      allowTypeImports: true,
    },
    { regex: '^(\\.\\./)+(seeds|examples|test|bench)/', message: 'The product knows no example or test.' },
    ...(PACKAGES[folder] ? [PACKAGES[folder]] : []),
  ];
  return {
    files: [`src/${folder}/**`],
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
  };
});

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
  boundaries,
  { files: ['console/src/**/*.{ts,tsx}'], extends: [reactHooks.configs.flat.recommended] },
  {
    files: ['src/{data,language,engine}/**'],
    rules: { 'no-restricted-globals': ['error', 'fetch', 'process'] },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
);
