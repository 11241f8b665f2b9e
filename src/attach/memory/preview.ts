import { approved, inUse, type LessonStatus } from '../../core/lesson.js';
import type { Store } from '../../core/store.js';
import { notesFor } from '../conversation/advise.js';
import { Conversation } from '../conversation/conversation.js';
import { searchedPart } from './adviser.js';
import type { MemoryParts } from './parts.js';

/** What the first message of a conversation would get from an adapter or the proxy, with nothing withheld. */
export interface Preview {
  advice: string;
  /** The ids of the lessons in it. */
  given: string[];
  /** The part of the message that recall reads. */
  searched: string;
  statuses: readonly LessonStatus[];
  maxTokens: number;
  /** It holds the lessons that are served, which may come from a file. */
  lessonStore: Store;
}

/** It records nothing, and goes by the memory's options but for its mode. */
export async function preview(
  { adviser, open }: MemoryParts,
  input: string,
  withCandidates: boolean,
): Promise<Preview> {
  const statuses = withCandidates ? inUse : approved;
  const { notes } = await notesFor(new Conversation(), [input], {
    ...adviser,
    recall: (words, options) => adviser.recall(words, { ...options, statuses }),
    holdout: 0,
    shadow: false,
    runsChecks: true,
  });
  return {
    advice: notes[0]?.text ?? '',
    given: notes[0]?.exposures.map(({ lesson }) => lesson) ?? [],
    searched: searchedPart(input),
    statuses,
    maxTokens: adviser.maxTokens,
    lessonStore: await open.lessonStore.reader(),
  };
}
