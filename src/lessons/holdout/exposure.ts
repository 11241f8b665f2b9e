import { fingerprint } from '../../core/json.js';
import type { Exposure, Lesson } from '../../core/lesson.js';

/**
 * Whether a lesson is kept from a conversation. The answer is the same in every turn and process,
 * and says nothing about that for any other lesson or conversation.
 */
export function isWithheld(conversation: string, lesson: string, share: number): boolean {
  return Number.parseInt(fingerprint(['holdout', conversation, lesson], 12), 16) / 2 ** 48 < share;
}

/** For a lesson that fits a conversation. Whoever would show it must first ask here, and record the answer. */
export function exposureOf(
  conversation: string,
  { id, version, pinned }: Pick<Lesson, 'id' | 'version' | 'pinned'>,
  holdout: number,
): Exposure {
  const share = pinned ? 0 : holdout;
  return { lesson: id, version, shown: !isWithheld(conversation, id, share), probability: 1 - share };
}
