import { existsSync } from 'node:fs';
import type { Command, OptionValues } from 'commander';
import { messageOf, UsageError } from '../core/errors.js';
import { isRemote, modelRoles, modelsIn, usesBaseUrl } from '../platform/models/destination.js';
import { type Config, defaultConfigFile, readConfig } from './config/file.js';
import { risksOf, settable } from './config/risks.js';
import { isTrusted } from './config/trust.js';

/** Each beats those before it. */
const sources = ['config', 'env', 'cli'];

/** A setting comes from its flag, then UNREPEAT_*, then the config file, then its default. */
export function settle(command: Command): OptionValues {
  const named = command.opts().config ?? (process.env.UNREPEAT_CONFIG || undefined);
  const found =
    named === undefined && existsSync(defaultConfigFile) ? readConfig(defaultConfigFile) : undefined;
  const config = named === undefined ? found : readConfig(named);

  for (const option of command.options) {
    const name = option.attributeName();
    if (!settable.includes(name) || command.getOptionValueSource(name) === 'cli') continue;
    const variable = `UNREPEAT_${name.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
    const value = process.env[variable] || config?.settings[name];
    if (value === undefined || value === null) continue;
    try {
      const parsed = option.parseArg ? option.parseArg(`${value}`, undefined) : `${value}`;
      command.setOptionValueWithSource(name, parsed, process.env[variable] ? 'env' : 'config');
    } catch (error) {
      const origin = process.env[variable] ? variable : `"${name}" in the config file`;
      throw new UsageError(`${origin} is ${JSON.stringify(value)}. ${messageOf(error)}`);
    }
  }
  if (found) expectTrust(found, command);
  if (command.name() !== 'worker') expectOwnServer(command);
  return { ...command.opts() };
}

/** A file that merely lies in the folder may be anyone's. Only what this command would take from it counts. */
function expectTrust(found: Config, command: Command): void {
  const taken = settable.filter((name) => command.getOptionValueSource(name) === 'config');
  const risks = risksOf(taken, command.opts());
  if (risks.length === 0 || isTrusted(found)) return;
  throw new UsageError(
    `${found.file} is not trusted, or has changed since it was: ${risks.join('; ')}. ` +
      `Read it, and then run \`unrepeat trust\`. Add --config ${found.file} instead to use it this once.`,
  );
}

/**
 * Whoever names a server does not expect their prompts to go to a provider instead.
 * A model that is chosen more directly than the server, as by a flag over a file, is meant to replace it.
 */
function expectOwnServer(command: Command): void {
  const options = command.opts();
  if (options.baseUrl === undefined || modelsIn(options).some(usesBaseUrl)) return;
  const rankOf = (name: string): number => sources.indexOf(`${command.getOptionValueSource(name)}`);
  const isMisdirected = (role: string): boolean =>
    [options[role] ?? []].flat().some(isRemote) && rankOf(role) <= rankOf('baseUrl');
  if (command.getOptionValueSource('baseUrl') === 'cli')
    throw new UsageError('No model uses --base-url. To call that server, add --model compatible:NAME.');
  if (modelRoles.some(isMisdirected))
    throw new UsageError(
      'A base URL is set, but no model uses it, so a provider would be called instead. Name the model as compatible:NAME, or remove UNREPEAT_BASE_URL or "baseUrl".',
    );
}
