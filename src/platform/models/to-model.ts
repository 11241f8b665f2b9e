import type { LanguageModelV3 } from '@ai-sdk/provider';
import { UsageError } from '../../core/errors.js';
import type { Model } from '../../core/model.js';
import { knownContextSize } from './known-models.js';
import { namedModel } from './named.js';
import { patient } from './patient.js';
import { sdkModel } from './sdk/connection.js';
import { hostedContextSize, ollamaContextSize, unknownContextSize } from './sdk/providers.js';

/** A language model of AI SDK 6 (`v3`) or 7 (`v4`), known by its shape. */
export interface SdkLanguageModel {
  readonly specificationVersion: 'v3' | 'v4';
  readonly provider: string;
  readonly modelId: string;
  doGenerate(options: never): PromiseLike<unknown>;
}

/** A string is `provider:name`, as on the command line. */
export type ModelLike = Model | SdkLanguageModel | string;

/** Roles that share an SDK object then share its rate limit, and what was learned about it. */
const converted = new WeakMap<SdkLanguageModel, Model>();

export function toModel(like: ModelLike): Model {
  if (typeof like === 'string') return namedModel(like);
  if (typeof like === 'object' && like !== null) {
    if ('generate' in like) return like;
    if ('doGenerate' in like) {
      const model = converted.get(like) ?? fromSdk(like);
      converted.set(like, model);
      return model;
    }
  }
  throw new UsageError(
    "A model must be a name such as 'openai:gpt-5-mini', or an AI SDK model such as openai('gpt-5-mini').",
  );
}

function fromSdk(model: SdkLanguageModel): Model {
  if (!['v3', 'v4'].includes(model.specificationVersion)) {
    throw new UsageError(
      `${model.modelId} follows specification ${model.specificationVersion}. Use a provider package for AI SDK 6 or 7.`,
    );
  }
  const [family = ''] = model.provider.split('.');

  return patient(
    sdkModel({
      name: `${family}:${model.modelId}`,
      contextSize: knownContextSize(`${family}:${model.modelId}`) ?? contextSizeOf(family),
      open: () => model as LanguageModelV3,
    }),
  );
}

function contextSizeOf(family: string): number {
  if (['openai', 'azure', 'anthropic', 'google'].includes(family)) return hostedContextSize;
  return family.startsWith('ollama') ? ollamaContextSize : unknownContextSize;
}
