import { Option } from 'commander';
import type { Definition, Result } from '../command.js';

export const trust: Definition<{ revoke?: boolean; config?: string }> = {
  usage: 'trust [file]',
  summary: "Let this folder's unrepeat.config.json choose remote models and servers, until it changes",
  examples: ['trust', 'trust --revoke', 'trust ../shop/unrepeat.config.json'],
  ignoresSettings: true,
  options: () => [new Option('--revoke', 'take the trust back')],

  async action({ args: [given], options }) {
    const { defaultConfigFile } = await import('../config/file.js');
    const file = `${given ?? options.config ?? defaultConfigFile}`;
    return options.revoke ? revoke(file) : grant(file);
  },
};

async function grant(file: string): Promise<Result> {
  const [{ readConfig }, { configPath, grantTrust }] = await Promise.all([
    import('../config/file.js'),
    import('../config/trust.js'),
  ]);
  const config = readConfig(file);
  grantTrust(config);
  const path = configPath(file);
  const names = Object.keys(config.settings).join(', ') || 'nothing';
  return {
    json: { path, trusted: true },
    text: `${path} is trusted until it is changed or moved. It sets ${names}.\nTo take that back, add --revoke.`,
  };
}

async function revoke(file: string): Promise<Result> {
  const { configPath, revokeTrust } = await import('../config/trust.js');
  const path = configPath(file);
  const text = revokeTrust(file) ? `${path} is no longer trusted.` : `${path} was not trusted.`;
  return { json: { path, trusted: false }, text };
}
