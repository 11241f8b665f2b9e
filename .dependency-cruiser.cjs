// Imports run downward or sideways, never in a circle. docs/architecture.md describes the floors.
const floors = [
  ['core'],
  ['models', 'store', 'traces', 'sandbox', 'statistics', 'system'],
  ['actors', 'evaluators', 'strategies', 'learning', 'memory'],
  ['live', 'training', 'benchmarks', 'experiments', 'proof', 'identity'],
  ['methods', 'app'],
  ['cli', 'server', 'integrations', 'cluster'],
];

/** @type {(names: string[]) => string} */
const folders = (names) => `^src/(${names.join('|')})/`;

module.exports = {
  forbidden: [
    ...floors.slice(0, -1).map((floor, level) => ({
      name: `floor-${level}-imports-upward`,
      severity: 'error',
      from: { path: folders(floor) },
      to: { path: [folders(floors.slice(level + 1).flat()), '^src/index'] },
    })),
    { name: 'circle', severity: 'error', from: {}, to: { circular: true } },
    {
      name: 'folder-on-no-floor',
      severity: 'error',
      from: {},
      to: { path: '^src/', pathNot: folders(floors.flat()) },
    },
    {
      name: 'core-has-no-dependency',
      severity: 'error',
      from: { path: '^src/core/' },
      to: { pathNot: ['^src/core/', '^(node:)?crypto$'] },
    },
    {
      name: 'ai-sdk-stays-in-models',
      severity: 'error',
      from: { pathNot: folders(['models', 'integrations']) },
      to: { path: 'node_modules/(ai|@ai-sdk)/' },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
