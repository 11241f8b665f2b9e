import type { Trajectory } from '../../core/trial.js';
import { isCommon, stemOf, wordsOf } from '../../platform/language/words.js';
import { named, oncePer } from './lookups.js';

/** These verbs fit any tool, so the rest of its name has to say what it does. */
const vagueVerbs = new Set('add ask change create do edit make modify run send set update'.split(' '));

const fullStem = 5;

/** A short stem opens many other words, so it has to end as a form of its own. */
const ending = /^(?:e|y|i?e?s|\p{L}?(?:ed|ing)|ment)?$/u;

type Tools = Pick<Trajectory, 'tools'>;

/** Whether a text speaks of what a tool does: by the verb of its name or its description, or else by its object. */
export function speaksOf(text: string, tool: string, tools: Tools): boolean {
  const stems = stemsFor(tool, tools);
  return lettersIn(text).some((word) => stems.some((stem) => isFormOf(word, stem)));
}

/** The `index` of the first step in which the user or the agent does, or infinity. */
export function firstSpokenOf(tool: string, run: Trajectory): number {
  const first = firstUses(run.steps);
  return Math.min(...stemsFor(tool, run).map((stem) => first.get(stem) ?? Infinity));
}

const firstUses = oncePer((steps: Trajectory['steps']) => {
  const words = new Set<string>();
  const first = new Map<string, number>();
  for (const { role, text, index } of steps) {
    if (role !== 'user' && role !== 'assistant') continue;
    for (const word of lettersIn(text)) {
      if (words.has(word)) continue;
      words.add(word);
      for (const stem of stemsOpening(word)) if (!first.has(stem)) first.set(stem, index);
    }
  }
  return first;
});

const lettersIn = (text: string): string[] => text.toLowerCase().match(/\p{L}+/gu) ?? [];

const isFormOf = (word: string, stem: string): boolean =>
  word.startsWith(stem) && (stem.length === fullStem || ending.test(word.slice(stem.length)));

/** Every stem of which the word is a form. */
const stemsOpening = (word: string): string[] =>
  Array.from({ length: fullStem + 1 }, (_, length) => word.slice(0, length)).filter((stem) =>
    isFormOf(word, stem),
  );

function stemsFor(tool: string, { tools }: Tools): string[] {
  const [verb = '', ...objects] = wordsOf(tool);
  const [described = ''] = wordsOf(named(tools, tool)[0]?.description.slice(0, 40) ?? '');
  const own = vagueVerbs.has(verb) && objects.length > 0 ? objects : [verb];
  return [...own, ...(vagueVerbs.has(described) ? [] : [described])]
    .filter((word) => word.length > 2 && !isCommon(word))
    .map(stemOf);
}
