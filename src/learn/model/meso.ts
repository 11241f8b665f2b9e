import { z } from 'zod';
import { unique, uniqueBy } from '../../core/lists.js';
import type { Model } from '../../core/model.js';
import type { Scope } from '../../core/scope.js';
import type { FailureType, Fault } from '../../core/taxonomy.js';
import { clipped } from '../../core/text.js';
import type { Trace } from '../../core/trial.js';
import { stemsOf } from '../../platform/language/words.js';
import { askFor } from '../../platform/models/ask.js';
import { estimateTokens } from '../../platform/models/fit.js';
import { quoted } from '../../platform/models/transcript.js';
import { about, attemptOf, type Dossier, room } from './dossier.js';

export type Wording = Pick<FailureType, 'name' | 'definition'>;

/** A fault whose type is still a name, since that type may not be in the taxonomy yet. */
export type Label = Omit<Fault, 'type'> & { type?: Wording & { id?: string } };

const mostOtherTrials = 3;
const leastFit = 0.3;
const noType = 'none of these';

const extending = `Check the failure types above against the mistakes in every attempt at this task.
mistake: one sentence, starting with "The agent", that says what it did wrong.
covered: whether one of the types already describes it.
missing: if not, a new type, with a name of two to five words and a one-sentence definition. It must suit other tasks too, so use no name, number or value from this one. Otherwise leave the list empty.`;

const extension = z.object({
  mistake: z.string().max(900),
  covered: z.boolean(),
  missing: z.array(z.object({ name: z.string().min(3).max(80), definition: z.string().max(600) })).max(2),
});

/** SaMuLe's meso level, first half: all trials of a task, passes included, give the types that the taxonomy lacks. */
export async function missingTypes(
  model: Model,
  dossier: Dossier,
  { others, types }: { others: readonly Trace[]; types: readonly Wording[] },
  scope: Scope,
): Promise<Wording[]> {
  const shown = others.slice(0, mostOtherTrials);
  const trials = shown.map(({ trajectory, verdict }) =>
    quoted(
      verdict?.passed ? 'passed attempt' : 'another attempt',
      attemptOf(trajectory, [], room(model, 'extra') / shown.length),
    ),
  );
  const parts = [listOf(types), ...trials, extending];
  const { covered, missing } = await about(model, dossier, parts, scope, (messages) =>
    askFor(model, extension, { messages, maxTokens: 200 }, scope),
  );
  return covered ? [] : missing;
}

const labelling = `Go through the agent's steps in this attempt, and list those that were wrong. Leave out steps that were right.
decisive: the earliest mistake without which the attempt would have passed.
others: any mistakes of another kind. Most attempts have none.
For each, give one sentence on what the agent did wrong, the number of the step, and its failure type, or "${noType}".`;

/** The second half: each faulty action gets a type and a reason. The decisive one comes first. */
export async function label(
  model: Model,
  dossier: Dossier,
  types: readonly (Wording & { id?: string })[],
  scope: Scope,
): Promise<Label[]> {
  const { trajectory, keep } = dossier;
  const shown = `\n${attemptOf(trajectory, keep, room(model, 'attempt'))}`;
  const actions = trajectory.steps.filter(
    ({ role, index }) => role === 'assistant' && shown.includes(`\n[${index}] `),
  );
  if (actions.length === 0) return [];
  const fault = z.object({
    reason: z.string().min(10).max(900),
    step: z.literal(unique(actions.map(({ index }) => index))),
    type: z.enum([...unique(types.map(({ name }) => name)), noType]),
  });
  const answer = z.object({ decisive: fault, others: z.array(fault).max(3) });
  const parts = [listOf(types), labelling];
  const { decisive, others } = await about(model, dossier, parts, scope, (messages) =>
    askFor(model, answer, { messages, maxTokens: 350 }, scope),
  );
  // A small model pads the list with faults whose only reason is the name of a type.
  const argued = others.filter(({ reason }) => !types.some(({ name }) => name === reason));
  return uniqueBy([decisive, ...argued], ({ step, type }) => `${step} ${type}`).map(
    ({ step, type, reason }) => ({
      step,
      speaker: actions.find(({ index }) => index === step)?.speaker,
      type: types.find(({ name }) => name === type),
      reason: reason.trim(),
    }),
  );
}

/** The name that code gives a type says it all. */
const lineOf = ({ name, definition, author }: Wording & Pick<FailureType, 'author'>): string =>
  author === 'code' ? `- ${name}` : `- ${name}: ${clipped(definition, 200)}`;
const listOf = (types: readonly Wording[]): string => quoted('failure types', types.map(lineOf).join('\n'));

/** As much of the taxonomy as fits: what a person chose, then the types whose words are in the run. */
export function typesFor(model: Model, { trajectory }: Dossier, all: readonly FailureType[]): FailureType[] {
  const said = trajectory.steps.filter(({ role }) => role !== 'system');
  const stems = new Set(
    said.flatMap(({ text, calls = [] }) =>
      [text.slice(0, 2000), ...calls.map(({ name }) => name)].flatMap(stemsOf),
    ),
  );
  const fitOf = ({ name, pinned, edited, author }: FailureType): number => {
    const words = stemsOf(name);
    const standing = pinned || edited || author === 'person' ? 1 : author === 'start' ? 0.45 : 0;
    return standing || words.filter((word) => stems.has(word)).length / (words.length + 1);
  };
  const ranked = all
    .map((type) => ({ type: { author: 'code' as const, ...type }, fit: fitOf(type) }))
    .filter(({ type, fit }) => type.blame !== 'reference' && (type.author !== 'code' || fit >= leastFit))
    .sort((a, b) => b.fit - a.fit);
  let left = room(model, 'extra') * 2;
  return ranked.flatMap(({ type }) => {
    left -= estimateTokens(lineOf(type));
    return left >= 0 ? type : [];
  });
}
