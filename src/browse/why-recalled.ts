import type { Preview } from '../attach/memory/preview.js';
import { inUse, type Lesson, lessonText } from '../core/lesson.js';
import { clipped } from '../core/text.js';
import { cuesIn } from '../learn/write/cues-in.js';
import { advisedOf } from '../lessons/recall/checks.js';
import { cuedBy } from '../lessons/recall/cued.js';
import { applying, directionFor, hasPrefix } from '../lessons/recall/directions.js';
import { gistOf, isNearDuplicate } from '../lessons/recall/likeness.js';
import { conditionText, listed } from '../platform/language/lesson-words.js';
import { stemsOf } from '../platform/language/words.js';
import { searchedWords } from '../platform/store/lessons.js';
import { tellingWords } from '../platform/store/words.js';

export interface ExplainedLesson extends Pick<Lesson, 'id' | 'status'> {
  text: string;
  why: string;
}

export interface ExplainedAdvice {
  advice: string;
  given: ExplainedLesson[];
  /** Those that came nearest first. */
  leftOut: ExplainedLesson[];
  /** How many more are left out. */
  unlisted: number;
}

/** A reason for leaving a lesson out. The lower its distance, the nearer the lesson came. */
type Omission = { why: string; distance: number };

const mostLeftOut = 30;

const quotedList = (words: readonly string[], conjunction: 'and' | 'or'): string =>
  listed(
    words.slice(0, 8).map((word) => `“${word}”`),
    conjunction,
  );

/** Recall itself has said which lessons are given. This goes through its steps again, to say why. */
export async function explained(preview: Preview): Promise<ExplainedAdvice> {
  const lessons = await preview.lessonStore.lessons.list(inUse);
  const given = preview.given.flatMap((id) => lessons.find((lesson) => lesson.id === id) ?? []);
  const omissionOf = omissions(preview, lessons, given);
  const leftOut = lessons
    .filter((lesson) => !given.includes(lesson))
    .map((lesson) => ({ lesson, ...omissionOf(lesson) }))
    .sort((a, b) => a.distance - b.distance);
  const shown = (lesson: Lesson, why: string): ExplainedLesson => ({
    id: lesson.id,
    status: lesson.status,
    text: lessonText({ ...lesson, example: undefined }),
    why,
  });
  return {
    advice: preview.advice,
    given: given.map((lesson) => shown(lesson, whyGiven(preview, lesson))),
    leftOut: leftOut.slice(0, mostLeftOut).map(({ lesson, why }) => shown(lesson, why)),
    unlisted: Math.max(0, leftOut.length - mostLeftOut),
  };
}

/** The words of the request that a search finds in the lesson. */
function sharedWords(request: string, lesson: Lesson): string[] {
  const stems = new Set(stemsOf(searchedWords(lesson)));
  return tellingWords(request).filter((word) => stemsOf(word).some((stem) => stems.has(stem)));
}

/** What in the request calls the lesson up, if anything does. */
function matchOf(request: string, lesson: Lesson): string | undefined {
  const { always, cues = [], example } = lesson;
  if (always) return 'It is given with every request.';
  const heard = cuesIn(request, cues);
  if (heard.length > 0)
    return `The request has its ${heard.length === 1 ? 'cue' : 'cues'} ${quotedList(heard, 'and')}.`;
  if (example?.includes(`"${request.trim()}"`)) return 'Its example quotes this request.';
  const words = cues.length === 0 ? sharedWords(request, lesson) : [];
  return words.length > 0
    ? `It has no cues, and shares ${quotedList(words, 'and')} with the request.`
    : undefined;
}

function whyGiven({ searched: request, advice }: Preview, lesson: Lesson): string {
  const match = matchOf(request, lesson) ?? 'Its meaning is close to that of the request.';
  return directionFor(request, lesson) && !advice.includes(lessonText(lesson))
    ? `${match} Code can tell that it applies, so it is given as a direct instruction.`
    : match;
}

function omissions(
  { searched: request, statuses, maxTokens }: Preview,
  lessons: readonly Lesson[],
  given: readonly Lesson[],
): (lesson: Lesson) => Omission {
  const matching = new Set(lessons.filter((lesson) => matchOf(request, lesson)));
  const served = [...matching].filter(({ status }) => statuses.includes(status));
  const cued = cuedBy(request, served);
  const applied = applying(request, advisedOf(cued, true));

  function whyNot(lesson: Lesson): string {
    const { condition, forTool } = lesson;
    if (!served.includes(lesson)) return 'It is a candidate, and nobody has approved it.';
    if (!cued.includes(lesson))
      return 'A lesson about another tool has the same cues in the request, and more.';
    if (hasPrefix(request, lesson)) return `The request has “${lesson.prefix}” before its number already.`;
    if (condition && applying(request, [{ ...lesson, forTool: undefined }]).length === 0)
      return `It applies only when ${conditionText(condition)}.`;
    if (!applied.includes(lesson)) return `Another lesson rules out \`${forTool}\` for this request.`;
    const gist = gistOf(lessonText(lesson));
    const twin = given.find((other) => isNearDuplicate(gist, gistOf(lessonText(other))));
    if (twin) return `It says the same as “${clipped(twin.rule, 60)}”.`;
    return `It does not fit in the ${maxTokens} tokens that advice may take, beside the lessons that rank higher.`;
  }

  return (lesson) => {
    const { check, cues = [] } = lesson;
    if (advisedOf([lesson], true).length === 0) {
      const stopped = check?.tool ? `a call of \`${check.tool}\`` : 'a reply';
      return { why: `The agent reads it only when its check stops ${stopped}.`, distance: 1 };
    }
    if (matching.has(lesson)) return { why: whyNot(lesson), distance: 0 };
    const why =
      cues.length > 0
        ? `The request has none of its cues, such as ${quotedList(cues, 'or')}.`
        : 'It has no cues, and shares no word with the request.';
    return { why, distance: 2 };
  };
}
