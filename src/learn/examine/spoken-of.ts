import type { Trajectory } from '../../core/trial.js';
import { isCommon, stemOf, wordsOf } from '../../platform/language/words.js';
import { named, oncePer } from './lookups.js';

/** These verbs fit any tool, so the rest of its name has to say what it does. */
const vagueVerbs = new Set('add ask change create do edit make modify run send set update'.split(' '));

type Tools = Pick<Trajectory, 'tools'>;

/** Whether a text speaks of what a tool does: by the verb of its name or its description, or else by its object. */
export function speaksOf(text: string, tool: string, tools: Tools): boolean {
  const stems = stemsFor(tool, tools);
  return wordsOf(text).some((word) => stems.includes(stemOf(word)));
}

/** The `index` of the first step in which the user or the agent does, or infinity. */
export function firstSpokenOf(tool: string, run: Trajectory): number {
  const first = firstUses(run.steps);
  return Math.min(...stemsFor(tool, run).map((stem) => first.get(stem) ?? Infinity));
}

const firstUses = oncePer((steps: Trajectory['steps']) => {
  const first = new Map<string, number>();
  for (const { role, text, index } of steps) {
    if (role !== 'user' && role !== 'assistant') continue;
    for (const stem of wordsOf(text).map(stemOf)) {
      if (!first.has(stem)) first.set(stem, index);
    }
  }
  return first;
});

function stemsFor(tool: string, { tools }: Tools): string[] {
  const [verb = '', ...objects] = wordsOf(tool);
  const [described = ''] = wordsOf(named(tools, tool)[0]?.description.slice(0, 40) ?? '');
  const own = vagueVerbs.has(verb) && objects.length > 0 ? objects : [verb];
  return [...own, ...(vagueVerbs.has(described) ? [] : [described])]
    .filter((word) => word.length > 2 && !isCommon(word))
    .map(stemOf);
}
