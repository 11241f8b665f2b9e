import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { messageOf, UnrepeatError, UsageError } from '../../core/errors.js';
import type { Emit } from '../../core/events.js';
import type { Scope } from '../../core/scope.js';
import { formatBytes } from '../../platform/files/download.js';
import { convertible } from '../../platform/models/local/convert/llama-config.js';
import { adaptable } from '../../platform/models/local/convert/lora.js';
import { findWeights } from '../../platform/models/local/weights.js';
import { runProgram, variablesLike } from '../../platform/processes/program.js';
import { pythonFor } from '../../platform/processes/python.js';
import type { TrainSettings } from './settings.js';

/** A reply's mean loss for a token. */
export interface Loss {
  mean: number;
  tokens: number;
}

/** `base` and `trained` follow the lines of `scored.jsonl`. */
export interface Trained {
  device: string;
  steps: number;
  base: Loss[];
  trained: Loss[];
}

const ours = (file: string): string => createRequire(import.meta.url).resolve(`#package/trainer/${file}`);

export function trainerPython({ gpus }: Pick<TrainSettings, 'gpus'>, scope: Scope): Promise<string> {
  const requirements = ['requirements.txt', ...(gpus > 1 ? ['requirements-deepspeed.txt'] : [])].map(ours);
  // PyPI's build of PyTorch for Linux carries CUDA.
  return pythonFor(
    { name: 'trainer', requirements, bytes: process.platform === 'linux' ? 6e9 : 1.5e9 },
    scope,
  );
}

/** Throws now for a base that could not be trained, or not be run afterwards. */
export function checkBase({ base, gguf }: TrainSettings): void {
  const { source, embeds } = findWeights(gguf ?? base);
  if (embeds || !(source || gguf))
    throw new UsageError(
      `${base} cannot be trained. Name a language model that comes as safetensors, such as smollm2-360m.`,
    );
}

/** Trains on `data/train.jsonl` in the folder, from its last checkpoint, and leaves PEFT's files in `adapter`. */
export async function runTrainer(
  folder: string,
  settings: TrainSettings & { from?: string },
  scope: Scope,
): Promise<Trained> {
  const result = join(folder, 'result.json');
  if (!existsSync(result)) {
    const base = await baseFor(settings, scope);
    const python = await trainerPython(settings, scope);
    await writeFile(
      join(folder, 'job.json'),
      JSON.stringify({ ...settings, base, architectures: settings.gguf ? adaptable : convertible }),
    );
    const launcher = [
      '-m',
      'accelerate.commands.launch',
      '--multi_gpu',
      '--num_processes',
      `${settings.gpus}`,
    ];
    const args = [...(settings.gpus > 1 ? launcher : []), ours('train.py'), folder];
    const env = {
      ...variablesLike(/^HF_|^OMP_|_PROXY$/i),
      // Transformers would spread one process over every GPU that it sees, which TRL refuses.
      ...(settings.gpus === 1 && {
        CUDA_VISIBLE_DEVICES: (process.env.CUDA_VISIBLE_DEVICES ?? '0').split(',')[0],
      }),
      HF_HUB_DISABLE_TELEMETRY: '1',
      HF_HUB_DISABLE_PROGRESS_BARS: '1',
      HF_DATASETS_DISABLE_PROGRESS_BARS: '1',
    };
    await runProgram(python, args, { env, signal: scope.signal, onLine: progress(scope.emit) }).catch(
      (cause) => {
        scope.signal.throwIfAborted();
        const advice =
          'Run the same command again to resume from the last checkpoint. A lower --max-length needs less memory.';
        throw new UnrepeatError(`The trainer failed: ${messageOf(cause)}\n${advice}`, { cause });
      },
    );
  }
  const text = await readFile(result, 'utf8');
  if (/NaN|Infinity/.test(text))
    throw new UnrepeatError('The training diverged. Try a lower --learning-rate.');
  return JSON.parse(text);
}

async function baseFor({ base, gguf }: TrainSettings, scope: Scope): Promise<string> {
  const weights = gguf === undefined ? findWeights(base) : undefined;
  const bytes = await weights?.missingBytes(scope);
  if (bytes) scope.emit({ type: 'notice', message: `Downloading ${formatBytes(bytes)} for ${base}, once` });
  return (await weights?.source?.(scope)) ?? base;
}

const smoothedOver = 20;

function progress(emit: Emit): (line: string) => void {
  const losses: number[] = [];
  return (line) => {
    if (!/^\{"event"[^{}]*\}$/.test(line)) return;
    const { event, device, step, steps, loss } = JSON.parse(line);
    if (event === 'device') emit({ type: 'notice', message: `Training on ${device}.` });
    if (event === 'scoring') emit({ type: 'notice', message: 'Scoring the held-out examples.' });
    if (event !== 'step') return;
    emit({ type: 'loss_measured', step, steps, loss: Number(loss) });
    losses.push(Number(loss));
    if (losses.length > smoothedOver) losses.shift();
    const mean = losses.reduce((sum, one) => sum + one, 0) / losses.length;
    emit({ type: 'progress', label: 'Training', done: step, total: steps, note: `loss ${mean.toFixed(3)}` });
  };
}
