import { wholePoints } from '../../platform/statistics/points.js';
import { wilson } from '../../platform/statistics/wilson.js';
import type { DataSummary } from './data-files.js';
import { type DataSet, leftOutText } from './data-set.js';
import type { Scores } from './scores.js';
import type { TrainSettings } from './settings.js';

/** What `card.json` holds. */
export interface Card {
  /** Of the folder and the prompt. */
  format: 1;
  name: string;
  /** Starts at 1. */
  version: number;
  /** ISO 8601. */
  created: string;
  /** The reflector that it went on from. */
  from?: string;
  settings: TrainSettings;
  device: string;
  steps: number;
  data: DataSummary;
  scores: Scores;
  /** The `inputKey` of every task in its data, and in that of the reflector that it went on from. */
  tasks: DataSet['inputs'];
}

export const labelOf = ({ name, version }: Pick<Card, 'name' | 'version'>): string => `${name}@${version}`;

const conclusions: Record<Scores['conclusion'], string> = {
  better: 'It is better than',
  'not enough evidence': 'There is not enough evidence that it is better than',
  'no better': 'It is no better than',
};

/** The card in words, a line for each fact. */
export function cardLines({
  from,
  settings,
  device,
  steps,
  data,
  scores,
}: Omit<Card, 'tasks' | 'format' | 'name' | 'version'>): string[] {
  const { base, rank, learningRate, maxLength } = settings;
  const { loss, types, pairs } = scores;
  const lines = [
    `Base: ${base}${from ? `, going on from ${from}` : ''}`,
    `Data: ${data.train} examples by the recipe ${data.recipe}, and ${data.heldOut} held out`,
    leftOutText(data.leftOut) && `Left out: ${leftOutText(data.leftOut)}`,
    `Training: ${steps} steps on ${device}, at a rate of ${learningRate}, on rows of up to ${maxLength} tokens${from ? '' : `, with LoRA of rank ${rank}`}`,
    `Held-out loss: ${loss.trained.toFixed(3)}, against ${loss.base.toFixed(3)} for ${from ?? 'the base'}`,
    types &&
      `Failure types named right: ${share(types.trained, types.total)}, against ${share(types.base, types.total)} for the base`,
    pairs && `Pairs ranked right: ${share(pairs.right, pairs.total)}, against half by chance`,
    `${conclusions[scores.conclusion]} ${(pairs && from) || 'the untrained base'}.`,
  ];
  return lines.flatMap((line) => line || []);
}

function share(right: number, total: number): string {
  const { low, high } = wilson(right, total);
  return `${right} of ${total} (${wholePoints(low)}–${wholePoints(high)}%)`;
}
