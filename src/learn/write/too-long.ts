import { advised, lessonsHeading, listUnder } from '../../core/advice.js';
import { type LessonDraft, lessonText } from '../../core/lesson.js';
import { estimateTokens } from '../../platform/models/fit.js';

/** A conversation keeps this much room for the tags on both sides of a request. */
export const tagTokens = 2 * estimateTokens(advised('', ' '));

/** Says so, where advice of this size could never hold the lesson. */
export function tooLongFor(maxTokens: number, lesson: LessonDraft): string | undefined {
  const tokens = tagTokens + estimateTokens(listUnder(lessonsHeading, [lessonText(lesson)]));
  if (tokens <= maxTokens) return undefined;
  return `It takes ${tokens} tokens, and advice is capped at ${maxTokens}. Shorten or split it, or raise \`maxTokens\` to serve it.`;
}
