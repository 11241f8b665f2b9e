import { z } from 'zod';
import { unique } from '../../core/lists.js';
import type { Model } from '../../core/model.js';
import { type Scope, within } from '../../core/scope.js';
import { askFor, orDropped } from '../../platform/models/ask.js';
import { withNote } from '../../platform/models/fit.js';
import { quoted } from '../../platform/models/transcript.js';
import { signFlipTest } from '../../platform/statistics/sign-flip.js';
import { cues, reflectionIn } from '../strategies/trained-reflector.js';
import { turns } from './data-files.js';
import { type Example, said } from './recipe.js';
import type { Loss, Trained } from './trainer.js';

/** All on held-out tasks. */
export interface Scores {
  /** For a token of the reflections to learn. Here and in `pairs`, the base is the reflector that it went on from, if any. */
  loss: { base: number; trained: number };
  /** Failures whose type was named right. The base is shown the list of types, and the trained model is not. */
  types?: { total: number; base: number; trained: number };
  /** Pairs in which training favoured the better reflection. Chance is half. */
  pairs?: { total: number; right: number };
  /** From `types` or `pairs`, by an exact test on the tasks. */
  conclusion: 'better' | 'not enough evidence' | 'no better';
}

/** Whether the base and the trained model each named an example's type. */
export type Named = [base: boolean, trained: boolean];

const typeTokens = 200;

/** Every better reply, and then every worse one. */
export const scoredRows = (heldOut: readonly Example[]): object[] =>
  (['better', 'worse'] as const).flatMap((key) =>
    heldOut.flatMap((one) => (one[key] ? { messages: turns([...one.prompt, said(one[key])]) } : [])),
  );

export function scoresOf(
  heldOut: readonly Example[],
  { base, trained }: Trained,
  named?: readonly Named[],
): Scores {
  const total = heldOut.length;
  const summed = (loss?: Loss): number => (loss ? loss.mean * loss.tokens : 0);
  const meanOf = (losses: readonly Loss[]): number =>
    losses.slice(0, total).reduce((sum, loss) => sum + summed(loss), 0) /
    losses.slice(0, total).reduce((sum, { tokens }) => sum + tokens, 0);
  const loss = { base: meanOf(base), trained: meanOf(trained) };

  const gainAt = (at: number): number => summed(base[at]) - summed(trained[at]);
  const wins =
    named?.map(([before, after]) => Number(after) - Number(before)) ??
    heldOut.map((_, at) => Math.sign(gainAt(at) - gainAt(total + at)));
  const byTask = new Map<string, number>();
  for (const [at, { task }] of heldOut.entries()) byTask.set(task, (byTask.get(task) ?? 0) + (wins[at] ?? 0));
  const isAhead = wins.reduce((sum, win) => sum + win, 0) > 0;
  const isSure = signFlipTest([...byTask.values()]) < 0.05;
  const ifAhead = isSure ? 'better' : 'not enough evidence';
  const conclusion = isAhead ? ifAhead : 'no better';

  if (!named) return { loss, pairs: { total, right: wins.filter((win) => win > 0).length }, conclusion };
  const right = (side: 0 | 1): number => named.filter((both) => both[side]).length;
  return { loss, types: { total, base: right(0), trained: right(1) }, conclusion };
}

export const typeIn = ({ better }: Example): string => reflectionIn(better).type ?? '';

export async function typeByTrained(model: Model, { prompt }: Pick<Example, 'prompt'>, scope: Scope) {
  const reply = await model.generate(
    { messages: prompt, maxTokens: typeTokens, stop: ['\n'] },
    within(scope, 'trained'),
  );
  return reflectionIn(reply.text).type;
}

/** An untrained model knows no names, so it chooses from a list. */
export async function typeByBase(
  model: Model,
  { prompt }: Pick<Example, 'prompt'>,
  types: readonly string[],
  scope: Scope,
) {
  const bare = prompt.map((message) => ({ ...message, text: message.text.replace(`\n${cues.better}`, '') }));
  const messages = withNote(
    bare,
    `${quoted('failure types', types.join('\n'))}\nWhich type is this failure?`,
  );
  const answer = z.object({ type: z.enum(unique(types)) });
  const reply = await orDropped('a type', scope, () =>
    askFor(model, answer, { messages, maxTokens: typeTokens }, within(scope, 'base')),
  );
  return reply?.type;
}
