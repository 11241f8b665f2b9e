import type { Definition } from '../command.js';

export const methods: Definition = {
  usage: 'methods',
  summary: 'List the methods that `run` and `compare` can use',
  examples: ['methods'],

  async action() {
    const [all, { table }] = await Promise.all([
      import('../../lab/methods/index.js'),
      import('../views/text.js'),
    ]);
    const list = all.methods.map(({ name, summary }) => ({ name, summary }));
    return { json: { methods: list }, text: table(list.map(({ name, summary }) => [name, summary])) };
  },
};
