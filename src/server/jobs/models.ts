import { UsageError } from '../../core/errors.js';
import { unique } from '../../core/lists.js';
import { checkModelWork, type LearnOptions } from '../../learn/options.js';
import { isBatch } from '../../platform/models/batch/spec.js';
import { modelDestinations } from '../../platform/models/destination.js';

/** Models are named, and the rest is plain data, since these are sent to another process. */
export interface JobSettings extends LearnOptions {
  /** Models that a person may choose in the UI, beside the server's own. */
  offerModel?: readonly string[];
}

/** All that the UI is told of a model. It holds no key, and of an address only the origin. */
export interface ModelChoice {
  name: string;
  /** Where text from the runs goes when it is chosen. None means that it stays in this process. */
  destinations: string[];
  note?: string;
}

/** The one that scheduled rounds and `POST /api/learn` use. */
export const ownModel = ({ model = 'none', reflectorModel = model }: JobSettings): string =>
  `${reflectorModel}`;

function offeredIn(settings: JobSettings): string[] {
  const { model = 'none', offerModel = [] } = settings;
  return unique([ownModel(settings), `${model}`, ...offerModel]).filter((name) => name !== 'none');
}

/** The server's settings, caps included, with one of its models. Any other name is refused. */
export function withModel(settings: JobSettings, name: string): LearnOptions {
  if (name === 'none') return { effects: settings.effects };
  const offered = offeredIn(settings);
  if (offered.includes(name)) return { ...settings, model: name, reflectorModel: undefined };
  throw new UsageError(
    `This server was not given that model. Choose ${['none', ...offered].join(' or ')}, or restart it with --offer-model.`,
  );
}

export function modelChoices(settings: JobSettings): ModelChoice[] {
  const { evaluatorModel, embedder, baseUrl, batchModel } = settings;
  const unnamed =
    "They name no model, which a provider's batch API needs. Give the server --batch-model PROVIDER:NAME.";
  return offeredIn(settings).map((name) => ({
    name,
    destinations: modelDestinations({ model: name, evaluatorModel, embedder, baseUrl }),
    note: isBatch(name) && !batchModel ? unnamed : undefined,
  }));
}

/** Throws for a model that could not be called, or that could spend with no limit. */
export function checkModels(settings: JobSettings): void {
  const { evaluatorModel, embedder, maxCost, maxTokens } = settings;
  const offered = offeredIn(settings);
  for (const name of offered) checkModelWork(withModel(settings, name));
  // Only a model's part of learning uses the embedder.
  const used = [...offered, evaluatorModel, offered.length > 0 && embedder];
  const isPaid = used.some((name) => name && !/^(?:none|local|ollama)\b/.test(`${name}`));
  if (isPaid && (maxCost ?? maxTokens) === undefined)
    throw new UsageError(
      'A server that learns with a hosted model or embedder needs a budget for each round. Add --max-cost or --max-tokens.',
    );
}
