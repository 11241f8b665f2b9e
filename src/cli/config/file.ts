import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { messageOf, UsageError } from '../../core/errors.js';
import { isObject, type JsonObject } from '../../core/json.js';
import { decodedText } from '../../platform/files/encoding.js';
import { settable } from './risks.js';

export const defaultConfigFile = 'unrepeat.config.json';

export interface Config {
  file: string;
  settings: JsonObject;
  /** Of the very bytes that the settings were read from. */
  sha256: string;
}

export function readConfig(file: string): Config {
  let bytes: Buffer;
  let parsed: unknown;
  try {
    bytes = readFileSync(file);
    parsed = JSON.parse(decodedText(bytes).trim() || '{}');
  } catch (error) {
    throw new UsageError(
      `Could not read the config file ${file}: ${messageOf(error).replace(/\.$/, '')}. It must be a file of plain JSON, such as { "model": "local" }.`,
    );
  }
  if (!isObject(parsed)) throw new UsageError(`${file} must hold one object, such as { "model": "local" }.`);
  const entries = Object.entries(parsed).map(([key, value]) => [settingNamed(key, file), value]);
  return {
    file,
    settings: Object.fromEntries(entries),
    sha256: createHash('sha256').update(bytes).digest('hex'),
  };
}

function settingNamed(key: string, file: string): string {
  const name = settable.find(
    (candidate) => candidate.toLowerCase() === key.replace(/[\s_-]/g, '').toLowerCase(),
  );
  if (name) return name;
  throw new UsageError(`${file} has no setting "${key}". Choose from: ${settable.join(', ')}.`);
}
