import { providerIn } from '../../platform/models/destination.js';
import type { NextStep } from '../command.js';
import { withoutDryRun } from './step.js';

export interface NamedModel {
  model?: unknown;
  baseUrl?: string;
  batchModel?: string;
  maxCost?: number;
}

/** A strong model of each provider, with the variables that may hold its key. */
const hosted = [
  { model: 'openai:gpt-5', keys: ['OPENAI_API_KEY'] },
  { model: 'anthropic:claude-sonnet-4-5', keys: ['ANTHROPIC_API_KEY'] },
  { model: 'google:gemini-2.5-pro', keys: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'] },
] as const;

const isSet = (variable: string): boolean => Boolean(process.env[variable]?.trim());

export const hasKey = (): boolean => hosted.some(({ keys }) => keys.some(isSet));

/** The flags that name the present command's model again. */
export function sameModel({ model, baseUrl, batchModel }: NamedModel): string[] {
  const given = { '--model': model, '--base-url': baseUrl, '--batch-model': batchModel };
  return Object.entries(given).flatMap(([flag, value]) => (typeof value === 'string' ? [flag, value] : []));
}

const suggestedModel = (): string => (hosted.find(({ keys }) => keys.some(isSet)) ?? hosted[0]).model;

/** It is a dry run, so pasting it spends nothing, sends nothing and needs no key. */
export function modelStep(command: 'learn' | 'init', work: string): NextStep {
  const preview = command === 'learn' ? 'estimates the cost' : 'shows what would be read';
  return {
    purpose: `Next, have a model ${work}. This ${preview} and sends nothing, and any other --model works too:`,
    command: [command, '--model', suggestedModel(), '--dry-run'],
  };
}

/** A dry run of `compare`, with `words` for its tasks and methods. */
export function compareStep(aim: string, words: readonly string[]): NextStep {
  return {
    purpose: `Next, ${aim}. This estimates the cost and sends nothing, and any other --model works too:`,
    command: ['compare', ...words, '--limit', '20', '--model', suggestedModel(), '--dry-run'],
  };
}

/** After a dry run. `cost` is its highest estimate, in dollars. */
export function forRealStep({ model, maxCost }: NamedModel, cost?: number | null): NextStep {
  const keys = hosted.find((one) => providerIn(one.model) === providerIn(`${model}`))?.keys;
  const first = keys && !keys.some(isSet) ? `set ${keys[0]} and ` : '';
  const cap = cost && maxCost === undefined ? ['--max-cost', `${Math.ceil(2 * cost)}`] : [];
  return { purpose: `Next, ${first}run it for real:`, command: [...withoutDryRun(), ...cap] };
}
