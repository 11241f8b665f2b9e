import { UsageError } from '../../core/errors.js';
import type { Personal } from '../../platform/redaction/personal.js';
import type { Recipe } from './recipe.js';

export const devices = ['auto', 'cuda', 'mps', 'cpu'] as const;

export interface TrainSettings {
  /** A local model that comes as safetensors. With `gguf`, any name that Transformers can load. */
  base: string;
  /** The same weights for the embedded engine, where it cannot convert `base` itself. */
  gguf?: string;
  epochs: number;
  maxSteps?: number;
  learningRate: number;
  /** Rows for each step, on each GPU. */
  batchSize: number;
  /** Of LoRA, on every linear layer. Alpha is twice this. */
  rank: number;
  /** Tokens of prompt and reply together, in training and in use. */
  maxLength: number;
  /** The share of the tasks that is only scored. */
  heldOut: number;
  seed: number;
  device: (typeof devices)[number];
  gpus: number;
  redact?: readonly Personal[];
}

const defaults: Omit<TrainSettings, 'learningRate'> = {
  base: 'smollm2-135m',
  epochs: 3,
  batchSize: 1,
  rank: 16,
  maxLength: 2048,
  heldOut: 0.2,
  seed: 1,
  device: 'auto',
  gpus: 1,
};

export const presets = {
  /** As accounts of SaMuLe give them. They name no rank and no length. */
  paper: {
    base: 'Qwen/Qwen2.5-3B-Instruct',
    gguf: 'Qwen/Qwen2.5-3B-Instruct-GGUF/qwen2.5-3b-instruct-q8_0.gguf',
    learningRate: 5e-5,
    epochs: 15,
    batchSize: 1,
    maxLength: 16_384,
    gpus: 8,
  },
} satisfies Record<string, Partial<TrainSettings>>;

const isWhole = (least: number) => (value: number) => Number.isInteger(value) && value >= least;
const ranges = {
  epochs: [(value) => value > 0 && value < Infinity, 'above 0'],
  learningRate: [(value) => value > 0 && value < 1, 'between 0 and 1'],
  heldOut: [(value) => value > 0 && value < 1, 'between 0 and 1'],
  maxSteps: [isWhole(1), 'a whole number of 1 or more'],
  batchSize: [isWhole(1), 'a whole number of 1 or more'],
  rank: [isWhole(1), 'a whole number of 1 or more'],
  gpus: [isWhole(1), 'a whole number of 1 or more'],
  maxLength: [isWhole(512), 'a whole number of 512 or more'],
} satisfies Partial<Record<keyof TrainSettings, [(value: number) => boolean, string]>>;

/** Later layers win. A layer that names a base brings its own `gguf`, or none. */
export function settingsOf({ learningRate }: Recipe, ...layers: Partial<TrainSettings>[]): TrainSettings {
  const settings: TrainSettings = { ...defaults, learningRate };
  for (const layer of layers) {
    if (layer.base !== undefined) delete settings.gguf;
    for (const key of [
      ...Object.keys({ ...defaults, ...ranges }),
      'gguf',
      'redact',
    ] as (keyof TrainSettings)[])
      if (layer[key] !== undefined) Object.assign(settings, { [key]: layer[key] });
  }
  for (const [key, [allows, range]] of Object.entries(ranges)) {
    const value = settings[key as keyof typeof ranges];
    const flag = `--${key.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)}`;
    if (value !== undefined && !allows(value))
      throw new UsageError(`${flag} must be ${range}, not ${value}.`);
  }
  if (settings.gpus > 1 && !['auto', 'cuda'].includes(settings.device))
    throw new UsageError(`Several GPUs need CUDA, not --device ${settings.device}. Add --gpus 1.`);
  return settings;
}
