import type { Lesson } from '../../core/lesson.js';
import { instructionOf } from '../../platform/language/lesson-words.js';

/** What code worked out and tested on the evidence, which it does before it gives an example. No model's guess is held to that. */
export function workedOutRule(lesson: Lesson): string | undefined {
  return lesson.author === 'code' && lesson.example !== undefined ? instructionOf(lesson) : undefined;
}
