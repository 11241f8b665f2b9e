import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { engineFolder } from './install.js';

// The part of node-llama-cpp that we use. It lives in the cache, so its own types are out of reach.

export interface Binding {
  getLlama(options: object): Promise<Llama>;
  LlamaGrammarEvaluationState: new (options: { model: LlamaModel; grammar: object }) => object;
}

export interface Llama {
  readonly cpuMathCores: number;
  /** For all contexts together, from the next batch on. 0 is no limit. */
  maxThreads: number;
  loadModel(options: { modelPath: string }): Promise<LlamaModel>;
  createGrammar(options: { grammar: string }): Promise<object>;
}

export interface Tokenizer {
  readonly tokens: {
    bos: number | null;
    bosString: string | null;
    eosString: string | null;
    shouldPrependBosToken: boolean;
  };
  tokenize(text: string, parseSpecialTokens: boolean): number[];
  detokenize(tokens: readonly number[], showSpecialTokens?: boolean): string;
}

export interface LlamaModel extends Tokenizer {
  readonly llama: Llama;
  readonly trainContextSize: number;
  readonly fileInfo: { metadata: { tokenizer?: { chat_template?: string } } };
  createContext(options: object): Promise<{ getSequence(): Sequence }>;
  createEmbeddingContext(options: object): Promise<EmbeddingContext>;
}

export interface EmbeddingContext {
  /** Adds the model's own first and last token. Calls take turns. The vector's length is not 1. */
  getEmbeddingFor(tokens: number[]): Promise<{ vector: readonly number[] }>;
}

/** One conversation's place in the context: the tokens that the model has read so far. */
export interface Sequence {
  readonly contextTokens: readonly number[];
  readonly nextTokenIndex: number;
  adaptStateToTokens(tokens: readonly number[], allowShift: boolean): Promise<void>;
  evaluateWithoutGeneratingNewTokens(tokens: readonly number[]): Promise<void>;
  clearHistory(): Promise<void>;
  saveStateToFile(path: string): Promise<unknown>;
  /** The risk is a state that came from other weights. */
  loadStateFromFile(path: string, risk: { acceptRisk: true }): Promise<void>;
  /** Ends at the model's end-of-turn token. */
  evaluate(tokens: readonly number[], options: object): AsyncIterable<number>;
}

export interface Jinja {
  Template: new (source: string) => { render(values: object): string };
}

export function importFromEngine<Module>(name: string): Promise<Module> {
  const entry = createRequire(join(engineFolder(), 'package.json')).resolve(name);
  return import(pathToFileURL(entry).href);
}
