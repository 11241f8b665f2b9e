import type { Lesson } from '../../core/lesson.js';
import { unique } from '../../core/lists.js';
import { stemsOf } from '../../platform/language/words.js';

const heardIn = (request: string): ((cue: string) => boolean) => {
  const stems = new Set(stemsOf(request));
  return (cue) => stemsOf(cue).every((stem) => stems.has(stem));
};

/** Those of which the request holds every word, in any form and order. */
export const cuesIn = (request: string, cues: readonly string[]): string[] => cues.filter(heardIn(request));

/**
 * The lessons that a request's words call up, and those that have no cues. A lesson is left out where one
 * on other tools is called up by all the same words and more, since that is then what the words are about.
 */
export function cuedBy(request: string, lessons: readonly Lesson[]): Lesson[] {
  const isHeard = heardIn(request);
  const cued = lessons.filter(({ cues = [] }) => cues.length === 0 || cues.some(isHeard));
  const claims = cued.map(({ cues = [], tools = [] }) => ({
    tools,
    words: tools.length > 0 ? unique(cues.filter(isHeard).flatMap(stemsOf)) : [],
  }));
  const isOutbid = claims.map(
    ({ tools, words }) =>
      words.length > 0 &&
      claims.some(
        (other) =>
          other.words.length > words.length &&
          words.every((word) => other.words.includes(word)) &&
          !tools.some((tool) => other.tools.includes(tool)),
      ),
  );
  return cued.filter((_, at) => !isOutbid[at]);
}
