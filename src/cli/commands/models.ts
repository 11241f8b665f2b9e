import type { Definition, Group } from '../command.js';

/** People will type a model as they do after `--model`. */
const withoutProvider = (name: unknown): string | undefined =>
  `${name ?? ''}`.replace(/^\s*local(:|\s*$)/i, '') || undefined;

const list: Definition = {
  usage: 'list',
  summary: 'List the local models, and which of them are downloaded',
  examples: ['models list'],

  async action() {
    const [{ listLocalModels }, { cachePath }, { formatBytes }, { table }] = await Promise.all([
      import('../../platform/models/local/inventory.js'),
      import('../../platform/files/cache.js'),
      import('../../platform/files/download.js'),
      import('../views/text.js'),
    ]);
    const models = await listLocalModels();
    const size = (bytes?: number): string => (bytes ? formatBytes(bytes) : '');
    const rows = models.map((model) => [
      model.name,
      model.state,
      size(model.downloadBytes),
      size(model.bytesOnDisk),
      model.summary ?? '',
    ]);
    const text = `${table([['Model', 'State', 'Download', 'On disk'], ...rows])}\n\nUse one with --model local:NAME, or the embedder with --embedder local. The cache is ${cachePath()}`;
    return { json: { cache: cachePath(), models }, text };
  },
};

const fetch: Definition = {
  usage: 'fetch [name]',
  summary: 'Download and convert a model ahead of its first use',
  examples: [
    'models fetch',
    'models fetch all-minilm-l6-v2',
    'models fetch OWNER/REPOSITORY/FILE.gguf@REVISION',
  ],

  async action({ args: [wanted], scope }) {
    const [{ fetchLocalModel }, { findWeights }] = await Promise.all([
      import('../../platform/models/local/index.js'),
      import('../../platform/models/local/weights.js'),
    ]);
    await fetchLocalModel(withoutProvider(wanted), scope);
    const { name, path } = findWeights(withoutProvider(wanted));
    return { json: { name, path }, text: `${name} is ready in ${path}` };
  },
};

const remove: Definition = {
  usage: 'remove <name>',
  summary: 'Delete a model, or the engine, from the cache',
  examples: ['models remove smollm2-360m', 'models remove smollm2-135m:f16', 'models remove engine'],

  async action({ args: [wanted] }) {
    const [{ removeLocalModel }, { formatBytes }] = await Promise.all([
      import('../../platform/models/local/inventory.js'),
      import('../../platform/files/download.js'),
    ]);
    const name = withoutProvider(wanted) ?? `${wanted}`;
    const freedBytes = await removeLocalModel(name);
    return { json: { name, freedBytes }, text: `Removed ${name}, which freed ${formatBytes(freedBytes)}.` };
  },
};

export const models: Group = {
  usage: 'models',
  summary: 'List, download and remove local models',
  commands: [list, fetch, remove],
};
