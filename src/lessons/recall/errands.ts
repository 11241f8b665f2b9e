import { speaksOf } from '../../learn/examine/spoken-of.js';
import { heardIn } from '../../learn/write/cues-in.js';
import { callsText, refusalReply, whenText } from '../../platform/language/lesson-words.js';
import { stemsOf } from '../../platform/language/words.js';
import type { Teaching } from './directions.js';

export interface Directed {
  lesson: Teaching;
  direction: string;
}

/** A longer request is a story or a document, and its sentences are no list of errands. */
const longestRequest = 400;

const sentencesOf = (request: string): string[] =>
  request.length > longestRequest ? [request] : request.trim().split(/(?<=[.!?;])\s+|\s*\n\s*/);

/** How many signs there are that a text is about the lesson: its cues, and the name of its tool. */
function signsIn(text: string, { cues = [], tools = [], order }: Teaching): number {
  const heard = new Set(cues.filter(heardIn(text)).flatMap(stemsOf));
  return heard.size + Number((order ? [order.anchor] : tools).some((tool) => speaksOf(text, tool, {})));
}

/**
 * The lessons on the order of calls whose words fit a lesson on other tools as well, wherever they stand,
 * as with "email" in "email the invoice". A small model would obey them as directions, whatever was asked.
 */
export function disputedAmong<Lesson extends Teaching>(
  request: string,
  lessons: readonly Lesson[],
): Lesson[] {
  const ordering = lessons.filter(({ order, condition }) => order && !condition);
  if (ordering.length === 0) return [];
  const clauses = sentencesOf(request).flatMap((sentence) => sentence.split(' and ', 8));
  const signs = clauses.map((clause) => new Map(lessons.map((lesson) => [lesson, signsIn(clause, lesson)])));
  return ordering.filter((lesson) => {
    const isRival = (other: Lesson): boolean =>
      other !== lesson && !other.tools?.some((tool) => lesson.tools?.includes(tool));
    const isMatched = (counts: Map<Lesson, number>): boolean =>
      [...counts].some(([other, count]) => isRival(other) && count >= (counts.get(lesson) ?? 0));
    const claims = signs.filter((counts) => counts.get(lesson));
    return claims.length > 0 && claims.every(isMatched);
  });
}

interface Part {
  text: string;
  /** The directions that are about it. */
  directed: Directed[];
}

/** Each stretch of sentences that the same directions are about, or none. */
function partsOf(request: string, directed: readonly Directed[]): Part[] {
  const sentences = sentencesOf(request);
  const places = directed.map(({ lesson }) => {
    const signs = sentences.map((sentence) => signsIn(sentence, lesson));
    return signs.indexOf(Math.max(...signs));
  });
  const parts: Part[] = [];
  for (const [at, text] of sentences.entries()) {
    const own = directed.filter((_, index) => places[index] === at);
    const last = parts.at(-1);
    if (last && last.directed.length + own.length === 0) last.text += ` ${text}`;
    else parts.push({ text, directed: own });
  }
  return parts;
}

/** Without the order to reply, which would end the whole request. */
function withinList({ lesson, direction }: Directed): string {
  if (lesson.order && !lesson.direction) return `When ${whenText(lesson)}: ${callsText(lesson.order)}.`;
  return direction.replace(refusalReply, '');
}

/** A direction to make another call stands for its part, since a small model would do as the quoted part says. */
function partText({ text, directed }: Part): string {
  const isReplaced = directed.some(
    ({ lesson, direction }) => !lesson.order && !direction.includes(refusalReply),
  );
  return [...(isReplaced ? [] : [JSON.stringify(text)]), ...directed.map(withinList)].join(' ');
}

/** After a direction, a small model forgets the rest of the request, unless it is given a list of the parts. */
export function listedByPart(request: string, directed: readonly Directed[]): string[] {
  const parts = directed.length > 0 ? partsOf(request, directed) : [];
  if (parts.length < 2) return directed.map(({ direction }) => direction);
  const items = parts.map((part, at) => `${at + 1}. ${partText(part)}`);
  return ['Do what each part asks before you reply.', ...items];
}
