import { ContextOverflow, UsageError } from '../../core/errors.js';
import type { Model } from '../../core/model.js';
import { batchFileModel } from './batch/index.js';
import { folderIn } from './batch/spec.js';
import { requestTokens } from './fit.js';
import { knownContextSize } from './known-models.js';
import { localModel } from './local/index.js';
import { type Patience, patient } from './patient.js';
import { sdkModel } from './sdk/connection.js';
import { anthropic, compatible, google, ollama, openai } from './sdk/providers.js';

export interface ModelOptions {
  /** For `compatible` and `ollama` only, so that a config file cannot send a provider's key elsewhere. */
  baseUrl?: string;
  /** Beside a `baseUrl`, it is that server's key and goes to no other. */
  apiKey?: string;
  /** The provider's model that the requests of `batch:DIR` name, such as `openai:gpt-5-mini`. */
  batchModel?: string;
  contextSize?: number;
  /** For one try, from sending to the last byte. */
  timeoutMs?: number;
  patience?: Patience;
}

const providers = new Map(Object.entries({ openai, anthropic, google, ollama, compatible }));
const choices = `${[...providers.keys()].map((name) => `${name}:NAME`).join(', ')}, batch:DIR, local or local:NAME`;

/** The model for `provider:name`. A bad spec or a missing key throws now; no provider's package loads before the first request. */
export function namedModel(spec: string, options: ModelOptions = {}): Model {
  const { baseUrl, apiKey, timeoutMs, patience } = options;
  const [, prefix = '', id] = /^([^:]*)(?::\s*(.+))?$/.exec(spec.trim()) ?? [];
  const family = prefix.trim().toLowerCase();
  for (const option of ['contextSize', 'timeoutMs'] as const) {
    if (!((options[option] ?? 1) > 0))
      throw new UsageError(`${option} must be above 0, not ${options[option]}.`);
  }
  if (family === 'local') return localModel(id, { contextSize: options.contextSize });
  if (family === 'batch') return batchFileModel(folderIn(spec), options);
  const provider = providers.get(family);
  if (!provider || !id) throw new UsageError(`${JSON.stringify(spec)} is not a known model. Use ${choices}.`);
  const ignoresUrl = Boolean(baseUrl) && provider !== compatible && provider !== ollama;
  const connection = provider(id, ignoresUrl ? {} : { baseUrl, apiKey });
  const contextSize = options.contextSize ?? knownContextSize(`${family}:${id}`) ?? connection.contextSize;
  const model = patient(
    sdkModel({ ...connection, name: `${family}:${id}`, contextSize, timeoutMs }),
    patience,
  );
  if (provider === ollama) return refusingOverflow(model);
  return ignoresUrl
    ? warningOnce(model, `${model.name} does not use the base URL. For that server, name compatible:${id}.`)
    : model;
}

/** Ollama drops the start of a prompt that is too long, and says nothing. */
function refusingOverflow(model: Model): Model {
  return {
    ...model,
    async generate(request, scope) {
      const tokens = requestTokens(request);
      if (tokens <= model.contextSize) return model.generate(request, scope);
      throw new ContextOverflow(
        `A prompt of about ${tokens} tokens does not fit the ${model.contextSize} of ${model.name}. ` +
          'Start Ollama with a larger OLLAMA_CONTEXT_LENGTH, and set the same context size here.',
      );
    },
  };
}

function warningOnce(model: Model, message: string): Model {
  let warned = false;
  return {
    ...model,
    generate(request, scope) {
      if (!warned) scope.emit({ type: 'warning', message });
      warned = true;
      return model.generate(request, scope);
    },
  };
}
