import type { Lesson } from '../../core/lesson.js';

/**
 * Where checks run, such a lesson is left out of the advice, and costs no tokens until it fires.
 * One that code wrote, that is for every request, or that code can apply to the request itself, is advice as well.
 */
const waitsForItsCheck = ({ check, author, always, condition, order }: Partial<Lesson>): boolean =>
  check !== undefined && author !== 'code' && !always && !condition && !order;

export const withChecks = (lessons: readonly Lesson[]): Lesson[] => lessons.filter(({ check }) => check);

export const advisedOf = (lessons: readonly Lesson[], runsChecks = false): readonly Lesson[] =>
  runsChecks ? lessons.filter((lesson) => !waitsForItsCheck(lesson)) : lessons;
