import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { UsageError } from '../../../core/errors.js';

export const isBatch = (spec: string): boolean => /^\s*batch\s*(?::|$)/i.test(spec);

/** The folder of `batch:DIR`, or an empty text. A shell does not expand a tilde after the colon. */
export function folderIn(spec: string): string {
  const folder = spec.replace(/^[^:]*:?/, '').trim();
  return folder.replace(/^~(?=[\\/]|$)/, () => homedir());
}

/** It leaves the folder out, so that a job goes on after the folder is moved. */
export const batchName = (batchModel?: string): string =>
  batchModel ? `batch:${batchModel.trim()}` : 'batch';

/** The name that the provider knows the model by. */
export function providerModelIn(batchModel: string): string {
  const id = /^(?:openai|anthropic|google|compatible):\s*(.+)$/.exec(batchModel.trim())?.[1];
  if (id) return id;
  throw new UsageError(
    `${JSON.stringify(batchModel)} is not a valid --batch-model. Use openai:NAME, anthropic:NAME, google:NAME, or compatible:NAME for any other provider.`,
  );
}

export const requestFileName = (number: number): string => `requests-${number}.jsonl`;
export const requestFileNumber = (name: string): number => Number(/^requests-(\d+)\.jsonl$/.exec(name)?.[1]);

/** Where the replies to a file of requests are best saved. */
export const replyFileFor = (requests: string): string =>
  join(dirname(requests), `replies-${requestFileNumber(basename(requests))}.jsonl`);
