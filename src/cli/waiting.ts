import type { OptionValues } from 'commander';
import { UsageError } from '../core/errors.js';
import type { Emit } from '../core/events.js';
import { isObject } from '../core/json.js';
import { isBatch, replyFileFor } from '../platform/models/batch/spec.js';
import { modelsIn } from '../platform/models/destination.js';
import { counted } from './views/text.js';

/** The requests of one command that were written to batch files and have no reply yet. */
export interface WaitingRequests {
  /** Passes every event on, and notes those requests. */
  noting(emit: Emit): Emit;
  /** A command's JSON, with their number where there are any. */
  addedTo(json: unknown): unknown;
  readonly size: number;
  /** What to send, and where to put the replies. */
  instructions(batchModel?: string): string;
}

export function waitingRequests(): WaitingRequests {
  const files = new Map<string, Set<string>>();
  const size = (): number => [...files.values()].reduce((sum, ids) => sum + ids.size, 0);
  return {
    noting: (emit) => (event) => {
      if (event.type === 'request_waiting')
        files.set(event.file, (files.get(event.file) ?? new Set()).add(event.id));
      emit(event);
    },
    addedTo: (json) =>
      size() === 0 ? json : { ...(isObject(json) ? json : { result: json }), waiting: size() },
    get size() {
      return size();
    },
    instructions: (batchModel) =>
      [
        `${counted(size(), 'request')} ${size() === 1 ? 'is' : 'are'} waiting for a reply.`,
        ...[...files.keys()].map(sending),
        'Then run the same command again.',
        ...(batchModel
          ? []
          : [
              "The requests name no model. For a provider's batch API, first run this again with --batch-model PROVIDER:NAME.",
            ]),
      ].join('\n'),
  };
}

export function expectOneProcess(options: OptionValues): void {
  if (options.temporal && modelsIn(options).some(isBatch))
    throw new UsageError(
      'Batch files are written on this machine, so workers have no calls to share. Leave out --temporal.',
    );
}

function sending(file: string): string {
  const replies = replyFileFor(file);
  return `Send ${file} to your provider's batch API, and save its output as ${replies}.`;
}
