import { statSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError, Waiting } from '../../../core/errors.js';
import { callText } from '../../../core/message.js';
import type { Model, ModelRequest, Reply } from '../../../core/model.js';
import { estimateTokens, requestTokens } from '../fit.js';
import { knownContextSize } from '../known-models.js';
import { hostedContextSize } from '../sdk/providers.js';
import { roomToThink } from '../sdk/thinking.js';
import { requestLine, unnamedModel } from './request-line.js';
import { batchName, providerModelIn, requestFileName } from './spec.js';

/** These do not think, and refuse a limit that leaves room to. */
const nonThinkers = /^(?:ft:)?(?:gpt-[34]|chatgpt-)/;

/** Calls nothing. It answers from the folder's replies, and writes any other request there and throws `Waiting`. */
export function batchFileModel(
  folder: string,
  options: { batchModel?: string; contextSize?: number },
): Model {
  if (!folder) throw new UsageError('A batch needs a folder for its files, as in batch:./batch.');
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
    throw new UsageError(`${folder} is a file. Name a folder for the batch's files, as in batch:./batch.`);
  const { batchModel = '', contextSize = knownContextSize(batchModel.trim()) ?? hostedContextSize } = options;
  const model = batchModel ? providerModelIn(batchModel) : unnamedModel;
  return {
    name: batchName(batchModel),
    contextSize,
    deferred: true,
    async generate(request, { signal, emit }) {
      const { batchFolder } = await import('./folder.js');
      signal.throwIfAborted();
      const room = nonThinkers.test(model) ? 0 : roomToThink(request, { contextSize });
      const line = requestLine(request, model, request.maxTokens + room);
      const found = await batchFolder(folder)(line, emit);
      if ('finish' in found) return completed(found, request);
      const file = join(folder, requestFileName(found.number));
      emit({ type: 'request_waiting', id: line.custom_id, file });
      throw new Waiting(`The request is waiting for its reply in ${file}.`);
    },
  };
}

/** Stop sequences are applied here, since not every model takes them. */
export function completed(reply: Reply, request: ModelRequest): Reply {
  const stops = (request.stop ?? []).filter(Boolean);
  const text = stops.reduce((kept, stop) => kept.split(stop, 1)[0] ?? '', reply.text);
  const usage = reply.usage ?? {
    inputTokens: requestTokens(request),
    outputTokens: estimateTokens([reply.text, ...reply.calls.map(callText)].join('\n')),
  };
  return { ...reply, text, finish: text === reply.text ? reply.finish : 'stop', usage };
}
