import { ContextOverflow, messageOf, UnrepeatError } from '../../../core/errors.js';
import type { Usage } from '../../../core/message.js';
import type { ModelRequest } from '../../../core/model.js';
import {
  type Binding,
  importFromEngine,
  type Jinja,
  type Llama,
  type LlamaModel,
  type Sequence,
} from './binding.js';
import { whileForkable } from './forkable.js';
import { engineBuild, engineFolder } from './install.js';
import { inSequenceOrder, type Schedule, schedule } from './rounds.js';
import { sequencePool } from './sequences.js';
import { chatMl, promptTokens, type Turn } from './template.js';
import { allowedCores, freeCoreCounter } from './threads.js';

export interface EngineSettings {
  contextSize: number;
  parallel: number;
  threads?: number;
  /** A LoRA adapter's GGUF file. */
  adapter?: string;
}

export interface Prompt extends Pick<ModelRequest, 'maxTokens' | 'temperature' | 'seed' | 'stop'> {
  turns: readonly Turn[];
  /** In GBNF. */
  grammar?: string;
}

export interface Completion {
  text: string;
  finish: 'stop' | 'length';
  usage: Usage;
}

/** Calls that overlap are decoded in one batch. */
export type Engine = (prompt: Prompt, signal: AbortSignal) => Promise<Completion>;

/** No token is longer, so a prompt past this many characters a token is refused without being tokenized. */
const longestToken = 128;

const binding = (): Promise<Binding> => importFromEngine('node-llama-cpp');
const models = new Map<string, Promise<LlamaModel>>();
let llama: Promise<Llama> | undefined;
let contextsOpening = 0;

export function startLlama(): Promise<Llama> {
  const gpu = engineBuild?.endsWith('metal') ? 'auto' : false;
  const options = {
    gpu,
    build: 'never',
    skipDownload: true,
    maxThreads: 0,
    progressLogs: false,
    logLevel: 'disabled',
  };
  llama ??= binding()
    .then(({ getLlama }) => whileForkable(() => getLlama(options)))
    .catch((error) => {
      llama = undefined;
      const advice = `On Linux it needs glibc. If it is damaged, remove ${engineFolder()}; or use --model ollama:NAME.`;
      throw new UnrepeatError(`llama.cpp did not start (${messageOf(error)}). ${advice}`, { cause: error });
    });
  return llama;
}

/** `name` differs whenever the file does. The weights are loaded once, whatever is done with them. */
export async function loadWeights(name: string, path: string): Promise<LlamaModel> {
  const started = await startLlama();
  const model =
    models.get(name) ??
    started.loadModel({ modelPath: path }).catch((error) => {
      models.delete(name);
      const advice = 'Check that it is a whole GGUF file of a language model, and that it fits in memory.';
      throw new UnrepeatError(`llama.cpp could not load ${path} (${messageOf(error)}). ${advice}`, {
        cause: error,
      });
    });
  models.set(name, model);
  return model;
}

export async function openEngine(model: LlamaModel, settings: EngineSettings): Promise<Engine> {
  const { LlamaGrammarEvaluationState } = await binding();
  const { Template } = await importFromEngine<Jinja>('@huggingface/jinja');
  const template = new Template(model.fileInfo.metadata.tokenizer?.chat_template ?? chatMl);
  const contextSize = Math.min(settings.contextSize, model.trainContextSize);
  const freeCores = freeCoreCounter();
  const sequences = await openSequences(model, { ...settings, contextSize });
  const rounds = schedule();
  const lend = sequencePool(sequences, rounds);
  const overflow = (size: string): ContextOverflow =>
    new ContextOverflow(
      `The prompt has ${size}, and the local model's context holds ${contextSize} tokens. Shorten it, or raise UNREPEAT_CONTEXT_SIZE (up to ${model.trainContextSize}).`,
    );

  return async (prompt, signal) => {
    const characters = prompt.turns.reduce((sum, { content }) => sum + content.length, 0);
    if (characters > contextSize * longestToken) throw overflow(`${characters} characters`);
    const tokens = promptTokens(prompt.turns, (values) => template.render(values), model);
    if (tokens.length >= contextSize) throw overflow(`${tokens.length} tokens`);
    const grammar = prompt.grammar && (await model.llama.createGrammar({ grammar: prompt.grammar }));
    const pace = (): void => {
      signal.throwIfAborted();
      if (contextsOpening === 0) model.llama.maxThreads = freeCores();
    };
    return lend(tokens.slice(0, -1), pace, async (sequence, cachedTokens) => {
      const stream = sequence.evaluate(tokens.slice(-1), {
        evaluationPriority: sequences.indexOf(sequence),
        temperature: prompt.temperature ?? 0,
        seed: prompt.seed ?? Math.floor(Math.random() * 2 ** 28),
        grammarEvaluationState: grammar ? new LlamaGrammarEvaluationState({ model, grammar }) : undefined,
      });
      const maxTokens = Math.min(prompt.maxTokens, contextSize - tokens.length);
      const { outputTokens, ...reply } = await collect(
        inRounds(stream, rounds),
        model,
        { ...prompt, maxTokens },
        pace,
      );
      return { ...reply, usage: { inputTokens: tokens.length, outputTokens, cachedTokens } };
    });
  };
}

async function openSequences(
  model: LlamaModel,
  { contextSize, parallel, threads, adapter }: EngineSettings,
): Promise<Sequence[]> {
  // A context keeps for good the limit on threads that held when it was opened.
  model.llama.maxThreads = 0;
  contextsOpening++;
  try {
    const context = await model.createContext({
      contextSize: contextSize + 1, // A full sequence would silently drop its oldest tokens.
      sequences: parallel,
      lora: adapter,
      batching: { itemPrioritizationStrategy: inSequenceOrder },
      flashAttention: engineBuild?.endsWith('metal') ? 'auto' : false, // On a CPU it is the slower way.
      threads: threads ?? Math.min(model.llama.cpuMathCores, allowedCores()),
    });
    return Array.from({ length: parallel }, () => context.getSequence());
  } catch (cause) {
    const message = /lora/i.test(messageOf(cause))
      ? `llama.cpp could not apply ${adapter} (${messageOf(cause)}). Check that it was trained on this model.`
      : `There is no room for ${parallel} contexts of ${contextSize} tokens (${messageOf(cause)}). Lower UNREPEAT_PARALLEL or UNREPEAT_CONTEXT_SIZE.`;
    throw new UnrepeatError(message, { cause });
  } finally {
    contextsOpening--;
  }
}

async function* inRounds(stream: AsyncIterable<number>, rounds: Schedule): AsyncIterable<number> {
  const tokens = stream[Symbol.asyncIterator]();
  try {
    for (;;) {
      const { done, value } = await rounds.together(() => tokens.next());
      if (done) return;
      yield value;
    }
  } finally {
    await tokens.return?.();
  }
}

async function collect(
  stream: AsyncIterable<number>,
  model: LlamaModel,
  { maxTokens, stop = [] }: Prompt,
  pace: () => void,
): Promise<Omit<Completion, 'usage'> & { outputTokens: number }> {
  const tokens: number[] = [];
  let text = '';
  for await (const token of stream) {
    pace();
    if (tokens.length >= maxTokens) return { text, finish: 'length', outputTokens: tokens.length };
    tokens.push(token);
    // One character can span tokens, so the text is decoded whole.
    text = model.detokenize(tokens);
    const end = Math.min(
      ...stop.filter((mark) => mark && text.includes(mark)).map((mark) => text.indexOf(mark)),
    );
    if (end < Infinity) return { text: text.slice(0, end), finish: 'stop', outputTokens: tokens.length };
  }
  return { text, finish: 'stop', outputTokens: tokens.length };
}
