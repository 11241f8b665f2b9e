import { unique } from '../../core/lists.js';
import { mentions } from '../../core/text.js';
import type { Step, Trajectory } from '../../core/trial.js';
import { mark } from '../../platform/language/marks.js';
import { isCommon } from '../../platform/language/words.js';
import { executionsIn } from './executions.js';

const finalAnswer = new RegExp(`final answer${mark}{1,6}(.+)`, 'iu');

/** What agents said themselves. A message that only hands the task on to a team is left out, unless it holds code. */
export function contributions({ steps, task }: Trajectory): Step[] {
  const opening = task.input.trim().slice(0, 80);
  const isBrief = ({ text }: Step, at: number): boolean =>
    at === 0 && opening !== '' && text.includes(opening) && !text.includes('```');
  return steps.filter((step, at) => step.role === 'assistant' && !step.injected && !isBrief(step, at));
}

/** What follows the words "final answer", or else the last message that is more than a sign-off. */
export function conclusionOf(run: Trajectory): string {
  const said = contributions(run);
  const stated = finalAnswer.exec(said.at(-1)?.text ?? '')?.[1];
  return stated ?? said.findLast(({ text }) => /\S\s+\S/.test(text))?.text ?? run.output;
}

/** The first step that holds most of the conclusion's own numbers and names. For a result, it is the code behind it. */
export function originOfConclusion(run: Trajectory): Step | undefined {
  const words = conclusionOf(run)
    .slice(0, 2000)
    .match(/\d+(?:[.,]\d+)*|(?<![.!?:#*\n-][^\p{L}\p{N}_]*|[\p{L}\p{N}_])\p{Lu}\p{Ll}+/gu);
  const terms = unique(words ?? []).filter(
    (term) => !isCommon(term.toLowerCase()) && !mentions(run.task.input, term),
  );
  if (terms.length === 0) return undefined;
  // A digit or two stands in any long text by chance.
  const longest = terms.join('').length < 3 ? 1000 : Infinity;
  const holds = ({ text }: Step): boolean =>
    text.length < longest && terms.filter((term) => mentions(text, term)).length > terms.length / 2;
  const reports = new Map(executionsIn(run.steps).map(({ code, report }) => [code, report]));
  return contributions(run).find((step) => holds(step) || holds(reports.get(step) ?? step));
}
