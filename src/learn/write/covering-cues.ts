import { type LessonDraft, lessonText } from '../../core/lesson.js';
import { best, unique, uniqueBy } from '../../core/lists.js';
import { isCommon, stemOf, wordsOf } from '../../platform/language/words.js';
import { cueWords, firstCommon } from './cues.js';
import { heardIn } from './cues-in.js';
import { callsTo, type Insight, type Material, type Solved, share } from './material.js';

type Heard = (cue: string) => boolean;

const mostAdded = 6;
const heard = ({ opening }: Solved): Heard => heardIn(opening);
const count = (requests: readonly Heard[], cue: string): number => requests.filter((has) => has(cue)).length;

/**
 * The lesson's cues, if they recall it for most of the runs that it cites. Where other tasks use the same
 * words, only stray ones are telling. Then the words and pairs of words that best single out its tasks are taken.
 */
export function coveringCues(
  lesson: Pick<LessonDraft, 'when' | 'rule' | 'example'> & { cues: readonly string[] },
  cited: readonly Solved[],
  { scope, triggers = [] }: Insight,
  material: Material,
): readonly string[] {
  const evidence = cited.map(heard);
  // A lesson with no cues is recalled by any word of its text.
  const present = lesson.cues.length > 0 ? lesson.cues : unique(cueWordsOfText(lessonText(lesson)));
  if (share(evidence, (has) => present.some(has)) > 0.5) return lesson.cues;

  const inside = uniqueBy([...cited, ...scope], ({ task }) => task);
  const keys = new Set(inside.map(({ task }) => task));
  const others = material.background.filter(
    (one) => !keys.has(one.task) && !callsTo(material.type.tool)(one),
  );
  const ours = inside.map(heard);
  const theirs = others.map(heard);
  const candidates = candidatesFrom(cited, ours, material).map((cue) => ({
    cue,
    precision: count(ours, cue) / (count(ours, cue) + count(theirs, cue)),
  }));

  const cues = [...triggers];
  let missed = evidence.filter((has) => !cues.some(has));
  while (cues.length < triggers.length + mostAdded) {
    const next = best(candidates, ({ cue, precision }) => count(missed, cue) * precision);
    if (!next || count(missed, next.cue) === 0) break;
    cues.push(next.cue);
    missed = missed.filter((has) => !has(next.cue));
  }
  if (cues.length === triggers.length) return lesson.cues;
  const unreached = ours.filter((has) => !cues.some(has));
  return unique([...cues, ...lesson.cues.filter((cue) => count(unreached, cue) > 0)]);
}

const cueWordsOfText = (text: string): string[] => wordsOf(text).filter((word) => !isCommon(word));

/** Common words of the cited requests, then their pairs. A word of a single task may be a detail of it. */
function candidatesFrom(cited: readonly Solved[], ours: readonly Heard[], { common }: Material): string[] {
  const isShared = (cue: string): boolean => count(ours, cue) >= Math.min(2, ours.length);
  const all = uniqueBy(
    cited.flatMap(({ opening }) => [...cueWords(opening)]),
    stemOf,
  );
  const counted = all.filter(isShared).map((word) => ({ word, tasks: count(ours, word) }));
  const commonest = counted.sort((a, b) => b.tasks - a.tasks).map(({ word }) => word);
  const words = firstCommon(commonest, cited, common);
  const pairs = words.flatMap((word, at) => words.slice(at + 1).map((other) => `${word} ${other}`));
  return [...words, ...pairs.filter(isShared)];
}
