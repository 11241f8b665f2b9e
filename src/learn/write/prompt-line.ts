import { best } from '../../core/lists.js';
import { clipped } from '../../core/text.js';
import { withoutOpeningMarks } from '../../platform/language/marks.js';
import { stemOf, wordsOf } from '../../platform/language/words.js';
import { type Case, type Explainer, type Material, most } from './material.js';

const restriction = /\b(?:only|cannot|can't|never|must not|not allowed|unless|otherwise|do not)\b/gi;
const longestQuote = 400;
const sameVerbs = [
  ['update', 'modify', 'change', 'edit', 'set'],
  ['delete', 'remove'],
  ['create', 'add', 'new'],
  ['send', 'issue', 'offer', 'give'],
];

const promptOf = ({ run }: Case): string => run.steps.find(({ role }) => role === 'system')?.text ?? '';
const allStemsOf = (text: string): string[] => wordsOf(text).map(stemOf);

/** The lines of the agent's own prompt, ready to quote. One that differs between tasks or users is left out. */
export function promptLines({ cases, common }: Material): { text: string; heading: string }[] {
  const prompts = cases.map(promptOf);
  let heading = '';
  // A line that ends in a colon says nothing without the list that follows it.
  const lines = (prompts[0] ?? '').match(/^.*: *(?:\r?\n\s*(?:[-*•]|\d+\.) .*)+|^.+/gm) ?? [];
  return lines.flatMap((line) => {
    if (line.startsWith('#')) heading = line;
    if (line === heading || !line.trim() || !most(prompts, (prompt) => prompt.includes(line))) return [];
    const text = clipped(withoutOpeningMarks(line), longestQuote).replace(/(?<=[.!?]) [^.!?]*…$/, '');
    // The last word of a line that was clipped is a part of one.
    return common.privateIn(text.replace(/\S*…$/, '')).length === 0 ? { text, heading } : [];
  });
}

/** The line that most restricts a tool. */
export const promptLine: Explainer = (material) => {
  const { cases } = material;
  const { tool = '' } = material.type;
  const [verb = '', ...objects] = wordsOf(tool);
  const verbs = (sameVerbs.find((same) => same.includes(verb)) ?? [verb]).map(stemOf);
  const lines = promptLines(material).map(({ text, heading }) => {
    // What a line is about stands in its heading or its first words.
    const above = allStemsOf(heading);
    const opening = allStemsOf(text).slice(0, 8);
    const places = [above, opening].filter((stems) => stems.some((stem) => verbs.includes(stem))).length;
    const object = opening.includes(stemOf(objects.at(-1) ?? '')) ? 2 : 1;
    return { text, score: places * object * Math.log1p(text.match(restriction)?.length ?? 0) };
  });
  const line = best(lines, ({ score }) => score);
  if (!line?.score) return undefined;
  return {
    when: `you are about to call ${tool}`,
    rule: `check the facts against your instructions, and decline if they do not allow it: "${line.text}"`,
    tools: [tool],
    scope: cases,
    quote: line.text,
    check: { tool, refuses: 'calls that should not be made' },
  };
};
