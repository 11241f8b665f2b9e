// A folder imports only from those before it, and never in a circle. docs/architecture.md describes them.
const layers = [
  ['core'],
  ['platform'],
  ['traces'],
  ['learn'],
  ['lessons'],
  ['attach'],
  ['lab'],
  ['prove'],
  ['browse'],
  ['cli', 'server', 'cluster'],
];

/** @type {(names: string[]) => string} */
const folders = (names) => `^src/(${names.join('|')})/`;

module.exports = {
  forbidden: [
    ...layers.slice(0, -1).map((layer, level) => ({
      name: `${layer[0]}-imports-a-later-folder`,
      severity: 'error',
      from: { path: folders(layer) },
      to: { path: [folders(layers.slice(level + 1).flat()), '^src/index'] },
    })),
    { name: 'circle', severity: 'error', from: {}, to: { circular: true } },
    {
      name: 'folder-not-in-the-order',
      severity: 'error',
      from: {},
      to: { path: '^src/', pathNot: folders(layers.flat()) },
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
      from: { pathNot: folders(['platform/models', 'attach/adapters']) },
      to: { path: 'node_modules/(ai|@ai-sdk)/' },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
