import { mentions } from '../../core/text.js';
import { stemsOf } from '../../platform/language/words.js';

/** Whether the request holds every word of a cue, in any form and order. */
export function heardIn(request: string): (cue: string) => boolean {
  const stems = new Set(stemsOf(request));
  return (cue) => {
    const wanted = stemsOf(cue);
    // A cue such as "404" or "help" has no stem, and would otherwise be found in every request.
    return wanted.length > 0 ? wanted.every((stem) => stems.has(stem)) : mentions(request, cue);
  };
}

export const cuesIn = (request: string, cues: readonly string[]): string[] => cues.filter(heardIn(request));
