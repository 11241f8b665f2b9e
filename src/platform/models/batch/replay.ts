import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { UnrepeatError } from '../../../core/errors.js';
import type { Model } from '../../../core/model.js';
import { hostedContextSize } from '../sdk/providers.js';
import { completed } from './index.js';
import { readReplies } from './replies.js';
import { requestLine, unnamedModel } from './request-line.js';

export interface Replay extends Model {
  /** The ids of the requests that it had no reply to. */
  readonly unanswered: Set<string>;
  /** The ids of the replies that nothing has asked for. */
  readonly unused: Set<string>;
}

/** Is asked what `batch:DIR` is asked, and answers from the folder's replies. It writes nothing there. */
export async function replayedModel(name: string, folder: string): Promise<Replay> {
  const files = readdirSync(folder).filter((file) => /^replies.*\.jsonl$/.test(file));
  const { answers } = await readReplies(files.sort().map((file) => join(folder, file)));
  const unanswered = new Set<string>();
  const unused = new Set(answers.keys());
  return {
    name,
    contextSize: hostedContextSize,
    deferred: true,
    unanswered,
    unused,
    async generate(request) {
      const id = requestLine(request, unnamedModel, request.maxTokens).custom_id;
      const reply = answers.get(id);
      unused.delete(id);
      if (reply) return completed(reply, request);
      unanswered.add(id);
      throw new UnrepeatError(`${folder} has no reply to request ${id}.`);
    },
  };
}
