// The direction of imports, judged by resolved path. Types may come from anywhere, as they leave no trace at run time.

/** For each folder of src/, the others that it may import. */
const MAY_IMPORT = {
  data: [],
  effects: [],
  expressions: [],
  language: [],
  engine: ['effects', 'expressions', 'language'],
  workflows: [],
  telemetry: [],
  store: ['engine', 'telemetry'],
  'config-repo': ['expressions', 'language', 'engine', 'store'],
  client: ['effects', 'engine', 'store', 'workflows', 'telemetry'],
  channels: ['effects', 'store', 'client', 'telemetry'],
  'data-rights': ['store', 'client', 'workflows'],
  connectors: ['effects', 'expressions', 'engine', 'config-repo', 'telemetry'],
  activities: ['effects', 'expressions', 'engine', 'store', 'client', 'telemetry'],
  authoring: ['effects', 'engine', 'store', 'config-repo', 'client', 'connectors'],
  worker: ['store', 'config-repo', 'client', 'channels', 'data-rights', 'activities', 'telemetry'],
  gateway: [
    'store',
    'config-repo',
    'client',
    'channels',
    'data-rights',
    'authoring',
    'workflows',
    'telemetry',
  ],
  cli: [
    'store',
    'config-repo',
    'client',
    'channels',
    'data-rights',
    'connectors',
    'authoring',
    'worker',
    'gateway',
    'telemetry',
  ],
  exports: ['effects', 'store', 'config-repo', 'client', 'gateway', 'cli'],
};

const AT_RUN_TIME = { dependencyTypesNot: ['type-only'] };

const directions = Object.entries(MAY_IMPORT).map(([folder, allowed]) => ({
  name: `imports-of-${folder}`,
  from: { path: `^src/${folder}/` },
  to: {
    path: '^src/[^/]+/',
    // A pack's code imports "turnkeep/extensions", and the connectors that load it supply that module.
    pathNot: [
      `^src/(${[folder, 'data', ...allowed].join('|')})/`,
      ...(folder === 'connectors' ? ['^src/exports/extensions'] : []),
    ],
    ...AT_RUN_TIME,
  },
}));

const rules = [
  ...directions,
  {
    name: 'no-unlisted-folder',
    from: { path: '^src/[^/]+/', pathNot: `^src/(${Object.keys(MAY_IMPORT).join('|')})/` },
    to: {},
  },
  { name: 'no-cycle', from: {}, to: { circular: true, viaOnly: AT_RUN_TIME } },
  {
    name: 'only-through-index',
    from: { path: '^src/([^/]+)/' },
    to: { path: '^src/(engine|language)/', pathNot: ['^src/$1/', '^src/[^/]+/index\\.ts$'] },
  },
  { name: 'no-example-or-test', from: { path: '^src/' }, to: { path: '^(seeds|examples|test|bench)/' } },
];

export default {
  forbidden: rules.map((rule) => ({ ...rule, severity: 'error' })),
  options: { tsPreCompilationDeps: true, exclude: 'node_modules' },
};
