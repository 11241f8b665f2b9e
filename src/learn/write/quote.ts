import type { LessonDraft } from '../../core/lesson.js';
import { mentions } from '../../core/text.js';
import { withoutClosingMarks } from '../../platform/language/marks.js';
import { stemOf, wordsOf } from '../../platform/language/words.js';
import { speaksOf } from '../examine/spoken-of.js';
import type { Insight, Material } from './material.js';
import { promptLines } from './prompt-line.js';

/** The kinds of constant that a rule and a prompt can both state: a layout, a sum of money, a number, a code. */
const kinds = [/\b[YMDH]{2,4}(?:[-./: ]?[YMDH]{2,4})+\b/g, /\p{Sc}\d[\d,]*\b/gu, /(?<![\w\p{Sc}.+-])\d+\b/gu];

/**
 * The line of the agent's prompt that is about the same thing as a rule. The rule enforces it if it has
 * the rule's constants, and contradicts it if it has another of the same kind in their place.
 */
export function quoteFor(material: Material, insight: Insight): LessonDraft['quote'] {
  if (insight.quote) return { line: insight.quote, stance: 'enforces' };
  const [first] = material.cases;
  if (!insight.check || !first) return undefined;
  const { tool, argument, other } = insight.check;
  const isAbout = (line: string): boolean =>
    argument
      ? wordsOf(argument).every((word) => wordsOf(line).map(stemOf).includes(stemOf(word)))
      : [tool, other ?? tool].every((name) => speaksOf(line, name, first.run));
  const lines = promptLines(material)
    .map(({ text }) => text)
    .filter(isAbout);
  const ours = insight.constants ?? [];
  const agrees = (line: string): boolean =>
    ours.length > 0 ? ours.every((one) => mentions(line, withoutClosingMarks(one))) : other !== undefined;
  const differs = (line: string): boolean =>
    !ours.some((one) => mentions(line, one)) &&
    kinds.some((kind) => ours.some((one) => one.match(kind)) && line.match(kind));
  const line = lines.find(agrees) ?? lines.find(differs);
  return line ? { line, stance: agrees(line) ? 'enforces' : 'contradicts' } : undefined;
}
