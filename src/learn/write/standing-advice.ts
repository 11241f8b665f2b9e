import { uniqueBy } from '../../core/lists.js';
import { errorWords } from './error-words.js';
import { type Case, callsTo, type Explainer, type Solved, usual, wrongIn } from './material.js';
import { promptLines } from './prompt-line.js';
import { namesRemedy } from './tool-fix.js';

/** Where code has found no rule: the type's own advice, or else a tool's error in its own words. */
export const standingAdvice: Explainer = (material) => {
  const { type, cases, background } = material;
  const scope = uniqueBy<Solved>([...cases, ...background.filter(callsTo(type.tool))], ({ task }) => task);
  if (type.advice) {
    const { when, rule, enforces } = type.advice;
    const line = enforces
      ? promptLines(material).find(({ text }) => new RegExp(enforces, 'i').test(text))
      : undefined;
    return {
      when,
      rule,
      scope,
      quote: line?.text,
      excerpts: [type.argument ?? '', ...(type.excerpts ?? [])],
    };
  }
  const error = type.kind === 'tool-error' ? errorWords(material) : undefined;
  if (!error || !isWorthHeeding(cases, type.tool)) return undefined;
  const suspect = usual(cases, (one) => (wrongIn(one).length === 1 ? wrongIn(one)[0] : undefined));
  const rule = `check ${suspect ? `\`${suspect}\`` : 'the call'} against this error, which earlier calls met: "${error}"`;
  const shownBy = (example: Solved): boolean =>
    callsTo(type.tool)(example) && !cases.some(({ task, doubtful }) => doubtful && task === example.task);
  return { when: `calling ${type.tool}`, rule, tools: type.tool ? [type.tool] : [], scope, shownBy };
};

/** It has to stand in the way of a needed call. With no right answer, it has to recur or name its remedy. */
function isWorthHeeding(cases: readonly Case[], tool?: string): boolean {
  return cases.some((one) => (one.run.answer ? callsTo(tool)(one) : cases.length > 1 || namesRemedy(one)));
}
