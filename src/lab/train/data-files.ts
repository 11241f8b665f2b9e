import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Message } from '../../core/message.js';
import { type DataSet, type DataSettings, leftOutText } from './data-set.js';
import type { Row } from './recipe.js';

export const turns = (messages: readonly Message[]) =>
  messages.map(({ role, text }) => ({ role, content: text }));

const formats = {
  trl: (row: Row): object =>
    Object.fromEntries(Object.entries(row).map(([key, value]) => [key, turns(value)])),
  openai(row: Row): object {
    if ('chosen' in row) {
      const input = { messages: turns(row.prompt) };
      return { input, preferred_output: turns(row.chosen), non_preferred_output: turns(row.rejected) };
    }
    const all = turns('messages' in row ? row.messages : [...row.prompt, ...row.completion]);
    return { messages: all.map((turn) => (turn.role === 'assistant' ? { ...turn, weight: 1 } : turn)) };
  },
};

export type DataFormat = keyof typeof formats;

export interface DataSummary extends Pick<DataSet, 'leftOut' | 'sources'> {
  recipe: string;
  /** Examples on each side, and the tasks that they came from. */
  train: number;
  heldOut: number;
  tasks: number;
}

export function summaryOf({ recipe, train, heldOut, leftOut, sources }: DataSet): DataSummary {
  const tasks = new Set([...train, ...heldOut].map(({ task }) => task)).size;
  return { recipe: recipe.name, train: train.length, heldOut: heldOut.length, tasks, leftOut, sources };
}

export const dataFiles = ['train.jsonl', 'held-out.jsonl', 'README.md'] as const;

export async function writeDataSet(
  folder: string,
  data: DataSet,
  format: DataFormat,
  settings: DataSettings,
): Promise<void> {
  const [train, heldOut, card] = dataFiles;
  const lines = (side: DataSet['train']): object[] => side.flatMap(data.recipe.rows).map(formats[format]);
  await mkdir(folder, { recursive: true });
  await writeLines(join(folder, train), lines(data.train));
  await writeLines(join(folder, heldOut), lines(data.heldOut));
  await writeFile(join(folder, card), dataCard(data, format, settings));
}

export const writeLines = (path: string, values: readonly object[]): Promise<void> =>
  writeFile(
    path,
    values.map((value) => `${JSON.stringify(value)}\n`),
    { mode: 0o600 },
  );

function dataCard(data: DataSet, format: DataFormat, { maxLength, seed, redact = [] }: DataSettings): string {
  const { train, heldOut, tasks, leftOut, sources } = summaryOf(data);
  const isChained =
    format === 'trl' &&
    data.train
      .slice(0, 1)
      .flatMap(data.recipe.rows)
      .some((row) => 'messages' in row);
  const facts = [
    `Recipe: ${data.recipe.name}. ${data.recipe.summary}`,
    `Format: ${format === 'trl' ? "TRL's conversational rows" : "OpenAI's fine-tuning lines"}.`,
    isChained && "Set TRL's `assistant_only_loss`, or the loss falls on the prompts too.",
    `Examples: ${train} for training and ${heldOut} held out, from ${tasks} tasks, split by task with seed ${seed}.`,
    `Sources: ${sources.map((source) => JSON.stringify(source)).join(', ')}. Their terms apply to this data.`,
    `Length: about ${maxLength} tokens at most. Prompts were shortened to fit, and replies never.`,
    `Redacted: ${['secrets', ...redact].join(', ')}. Other personal details in the runs are still there.`,
    'Labels: written by code and models, unless a person corrected them. Prompts hold no reference.',
    `Left out: ${leftOutText(leftOut) || 'nothing'}.`,
  ];
  return `# Reflections on failed runs\n\n${facts.flatMap((fact) => (fact ? `- ${fact}\n` : [])).join('')}`;
}
