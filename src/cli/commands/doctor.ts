import type { Definition } from '../command.js';

export const doctor: Definition<{ store?: string }> = {
  usage: 'doctor',
  summary: 'Check the installation, the store, local models and API keys',
  examples: ['doctor'],

  async action({ options, store, scope }) {
    const [app, { table }, { defaultLocation }] = await Promise.all([
      import('../doctor.js'),
      import('../views/text.js'),
      import('../../platform/store/open-backend.js'),
    ]);
    const checks = await app.doctor({ storeLocation: options.store ?? defaultLocation(), store }, scope);
    return {
      json: { checks },
      text: table(checks.map(({ name, status, detail }) => [name, status, detail])),
      status: checks.some(({ status }) => status === 'broken') ? 1 : undefined,
    };
  },
};
