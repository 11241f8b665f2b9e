import { resolve } from 'node:path';
import { UsageError } from '../../core/errors.js';
import { folderIn, isBatch } from './batch/spec.js';
import { addresses } from './sdk/addresses.js';

/** The settings that name a model or an embedder. `critics` and `offerModel` hold lists. */
export const modelRoles = [
  'model',
  'actorModel',
  'evaluatorModel',
  'reflectorModel',
  'userModel',
  'watchModel',
  'critics',
  'offerModel',
  'embedder',
] as const;

export const providerIn = (spec: string): string => spec.replace(/:.*/s, '').trim().toLowerCase();

/** Whether it runs outside this process. Ollama does, and may itself pass a request on. Batch files are written to be sent. */
export const isRemote = (spec: string): boolean =>
  isBatch(spec) || Object.hasOwn(addresses, providerIn(spec));

export const usesBaseUrl = (spec: string): boolean => ['compatible', 'ollama'].includes(providerIn(spec));

export function modelsIn(settings: Readonly<Record<string, unknown>>): string[] {
  const named = modelRoles.flatMap((role) => settings[role]).filter((spec) => typeof spec === 'string');
  return [...new Set(named)];
}

/** Such as `openai:gpt-5-mini at https://api.openai.com`, for each remote model. A path is left out, since it may hold a key. */
export function modelDestinations(settings: Readonly<Record<string, unknown>>): string[] {
  return modelsIn(settings)
    .filter(isRemote)
    .flatMap((spec) => {
      if (isBatch(spec))
        return folderIn(spec) ? `request files in ${resolve(folderIn(spec))}, for you to send` : [];
      const addressOf = addresses[providerIn(spec) as keyof typeof addresses];
      try {
        return `${spec.trim()} at ${new URL(addressOf(settings.baseUrl as string | undefined)).origin}`;
      } catch (error) {
        // Nothing can be sent to a bad address. It is refused when the model is made.
        if (error instanceof UsageError) return [];
        throw error;
      }
    });
}
