import type { Lesson } from '../../core/lesson.js';
import { unique } from '../../core/lists.js';
import { heardIn } from '../../learn/write/cues-in.js';
import { stemsOf } from '../../platform/language/words.js';

/** A lesson's tools, and the words of the request that call it up. */
interface Match {
  tools: readonly string[];
  words: readonly string[];
}

/** The other is on other tools and is called up by all the same words and more, so that is what the words are about. */
const isOutmatched = ({ tools, words }: Match, other: Match): boolean =>
  words.length > 0 &&
  other.words.length > words.length &&
  words.every((word) => other.words.includes(word)) &&
  !tools.some((tool) => other.tools.includes(tool));

/**
 * The lessons that a request's words call up, and those that have no cues.
 * A lesson needs no cue if it is for every request, or if its example quotes this one.
 */
export function cuedBy(request: string, lessons: readonly Lesson[]): Lesson[] {
  const isHeard = heardIn(request);
  const quoted = `"${request.trim()}"`;
  const needsNoCue = ({ always, example }: Lesson): boolean => Boolean(always || example?.includes(quoted));
  const isCued = ({ cues = [] }: Lesson): boolean => cues.length === 0 || cues.some(isHeard);
  const cued = lessons.filter((lesson) => needsNoCue(lesson) || isCued(lesson));
  const matches = cued.map(({ cues = [], tools = [] }) => ({
    tools,
    words: tools.length > 0 ? unique(cues.filter(isHeard).flatMap(stemsOf)) : [],
  }));
  return cued.filter(
    (lesson, at) => needsNoCue(lesson) || !matches.some((other) => isOutmatched(matches[at] as Match, other)),
  );
}
