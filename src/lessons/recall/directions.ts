import type { LessonDraft, LessonLogic, RequestCondition } from '../../core/lesson.js';
import { escaped } from '../../core/text.js';
import { speaksOf } from '../../learn/examine/spoken-of.js';
import { cuesIn } from '../../learn/write/cues-in.js';
import { conditionText, instructionOf, whenText } from '../../platform/language/lesson-words.js';
import { numbersIn, plural } from '../../platform/language/quantities.js';

export type Teaching = Pick<LessonDraft, 'when' | 'rule' | 'example' | 'tools' | 'cues'> & LessonLogic;

/** Undefined where only the agent can tell. */
function meets(request: string, condition?: RequestCondition): boolean | undefined {
  if (!condition) return undefined;
  if ('mentions' in condition) return cuesIn(request, condition.mentions).length > 0;
  const isPastLimit = (value: number): boolean =>
    'moreThan' in condition ? value > condition.moreThan : value < condition.lessThan;
  const answers = numbersIn(request, condition.unit).map(isPastLimit);
  // Of several bare numbers, any may be an id.
  const isClear = condition.unit ? new Set(answers).size === 1 : answers.length === 1;
  return isClear ? answers[0] : undefined;
}

/** The condition holds, and other words show that the request is for the lesson's tool. */
function isSettled(
  request: string,
  { condition, order, ruledOut, cues = [], tools = [] }: Teaching,
): boolean {
  const tool = tools[0] ?? ruledOut;
  if (!tool || !condition || order || !meets(request, condition)) return false;
  const tested = 'mentions' in condition ? condition.mentions : [plural(condition.unit ?? '')];
  const otherCues = cues.filter((cue) => !tested.some((phrase) => phrase.includes(cue)));
  return speaksOf(request, tool, {}) || cuesIn(request, otherCues).length > 0;
}

/**
 * The lesson as a plain order of one line, where it is settled or only puts calls in order.
 * It leaves out the tool that is ruled out, because a small model calls any tool that it is told not to call.
 */
export function directionFor(request: string, lesson: Teaching): string | undefined {
  const { condition, order } = lesson;
  // Without cues a lesson is found by any of its words, which is too little to give an order on.
  const isDue = order && (lesson.cues?.length || speaksOf(request, order.anchor, {}));
  if (!condition) return isDue ? oneLine(`When ${whenText(lesson)}: ${instructionOf(lesson)}`) : undefined;
  if (!isSettled(request, lesson)) return undefined;
  const sentences = [`${conditionText(condition, 'this request')}.`, instructionOf(lesson)];
  return oneLine(sentences.map(capitalised).join(' '));
}

const oneLine = (text: string): string => text.replace(/\s+/g, ' ');

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const hasPrefix = (request: string, { prefix }: Teaching): boolean =>
  Boolean(prefix) && new RegExp(String.raw`(?<!\w)${escaped(prefix ?? '')}\d`).test(request);

/**
 * Leaves out those whose condition the request fails, those whose prefix it has already,
 * and those on how to call a tool that another rules out.
 */
export function applying<Lesson extends Teaching>(request: string, lessons: readonly Lesson[]): Lesson[] {
  const settled = lessons.filter((lesson) => isSettled(request, lesson));
  const ruledOut = settled.flatMap((lesson) => lesson.ruledOut ?? []);
  const isMoot = ({ forTool }: Teaching): boolean => forTool !== undefined && ruledOut.includes(forTool);
  return lessons.filter(
    (lesson) => meets(request, lesson.condition) !== false && !hasPrefix(request, lesson) && !isMoot(lesson),
  );
}
