import type { LessonDraft } from '../../core/lesson.js';
import { speaksOf } from '../../learn/examine/spoken-of.js';
import { numbersIn, quantitiesIn } from '../../platform/language/quantities.js';
import { cuesIn } from './cued.js';

export type Teaching = Pick<LessonDraft, 'when' | 'rule' | 'example' | 'tools' | 'cues'> &
  Partial<Pick<LessonDraft, 'author'>>;

/** The forms in which `learn` words a condition. */
const condition =
  /^(?:the task needs \S+ and )?the (?:request mentions (".+")|(?:request is for|number in the request is) (more|less) than (.+))$/;

/** Whether the request meets the condition of a lesson that code wrote. Undefined where only the agent can tell. */
function meets(request: string, { when = '', author }: Teaching): boolean | undefined {
  const [, phrases, side, amount = ''] = (author === 'code' && condition.exec(when)) || [];
  if (phrases) return cuesIn(request, phrases.match(/"[^"]+"/g) ?? []).length > 0;
  const [limit] = quantitiesIn(amount);
  if (!limit) return undefined;
  const answers = numbersIn(request, limit.unit).map((value) =>
    side === 'more' ? value > limit.value : value < limit.value,
  );
  return new Set(answers).size === 1 && (limit.unit || answers.length === 1) ? answers[0] : undefined;
}

/** The condition holds, and other words show that the request is for the lesson's tool. */
function isSettled(request: string, lesson: Teaching): boolean {
  const { when = '', cues = [], tools: [tool] = [] } = lesson;
  if (!tool || when.startsWith('the task needs') || !meets(request, lesson)) return false;
  return speaksOf(request, tool, {}) || cuesIn(request, cues).some((cue) => !when.includes(cue));
}

/**
 * The lesson as a plain order, where it is settled or only puts calls in order. That is its first
 * sentence alone, because a small model calls any tool that it is told not to call.
 */
export function directionFor(request: string, lesson: Teaching): string | undefined {
  const { when = '', rule, author } = lesson;
  const order = rule.replace(/(?<=\.) \p{Lu}.*/su, '');
  if (author === 'code' && /^the task needs \S+$/.test(when)) return `When ${when}: ${order}`;
  if (!isSettled(request, lesson)) return undefined;
  return [`${when.replace('the request', 'this request')}.`, order].map(capitalised).join(' ');
}

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Leaves out those whose condition the request fails, and those on how to call a tool that another rules out. */
export function applying<Lesson extends Teaching>(request: string, lessons: readonly Lesson[]): Lesson[] {
  const ruledOutBy = ({ rule }: Teaching): string[] =>
    / Call (\S+) only in other cases\./.exec(rule)?.slice(1) ?? [];
  const ruledOut = lessons.filter((lesson) => isSettled(request, lesson)).flatMap(ruledOutBy);
  const isMoot = (lesson: Teaching): boolean =>
    lesson.author === 'code' && ruledOut.includes(lesson.tools?.[0] ?? '') && ruledOutBy(lesson).length === 0;
  return lessons.filter((lesson) => meets(request, lesson) !== false && !isMoot(lesson));
}
