import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { UnrepeatError } from '../../core/errors.js';
import type { Scope } from '../../core/scope.js';
import type { Store } from '../../core/store.js';
import { learn } from '../../learn/index.js';
import type { LearnReport } from '../../learn/report/fields.js';
import { type Replay, replayedModel } from '../../platform/models/batch/replay.js';
import { importTraces } from '../../traces/import.js';
import { readTraces } from '../../traces/read-traces.js';

export const exampleFile = (path: string): string =>
  createRequire(import.meta.url).resolve(`#package/examples/${path}`);

const runs = exampleFile('support/runs.jsonl');

export const recordedReplies = (): Promise<Replay> =>
  replayedModel('recorded replies', join(dirname(runs), 'replies'));

/** The real `learn` on the support agent's runs. The store must be empty and the default agent's, as when the replies were recorded. */
export async function learnFromReplies(store: Store, model: Replay, scope: Scope): Promise<LearnReport> {
  await importTraces(store, readTraces(runs, scope), scope);
  try {
    return await learn(store, { model, ...scope });
  } finally {
    // `learn` may go on without a reply, and its report would then pass for the whole result.
    expectAnswered(model);
  }
}

function expectAnswered({ unanswered }: Replay): void {
  if (unanswered.size === 0) return;
  throw new UnrepeatError(
    `The demo's recorded replies no longer fit: none answers ${unanswered.size} of the requests of \`learn\`. A prompt, a detector's wording or the example's runs have changed. To record them again, see ${join(dirname(runs), 'README.md')}.`,
  );
}
