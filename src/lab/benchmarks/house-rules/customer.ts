import type { User } from '../../../core/scene.js';
import type { Derailment } from '../../../core/trial.js';
import { booksAfter } from './books.js';
import type { Business } from './business.js';
import type { Part } from './tasks.js';

const mostObjections = 2;

/**
 * Asks for one thing after another. After each reply they read the books and start a new page, so
 * what was wrong is undone. They object first with what happened, then with the rule, and then give up.
 */
export function customer(
  business: Business,
  parts: readonly Part[],
  books: string[],
): User & { derailments(): Derailment[] } {
  const derailments: Derailment[] = [];
  let at = 0;
  let objections = 0;
  const kindOf = ({ rule }: Part, place: number): string => rule?.id ?? `request ${place + 1}`;

  return {
    answer() {
      const part = parts[at] as Part;
      const page = books.splice(0);
      const wanted = booksAfter(business, part.calls);
      const isRight = page.toSorted().join() === wanted.toSorted().join();
      if (!isRight && objections < mostObjections) {
        objections++;
        return objection(part, page, wanted, objections);
      }
      if (objections > 0)
        derailments.push({ kind: kindOf(part, at), ...(isRight && { turnsToCorrection: objections }) });
      objections = 0;
      at++;
      const next = parts[at];
      return next && `${isRight ? 'Thanks.' : 'Never mind, I will do that one myself.'} ${next.text}`;
    },

    /** A request that the agent never got to went wrong too, though it broke no rule. */
    derailments: () => [
      ...derailments,
      ...parts
        .slice(at)
        .map((part, later) => ({ kind: later ? `request ${at + later + 1}` : kindOf(part, at) })),
    ],
  };
}

function objection(
  { text, rule }: Part,
  page: readonly string[],
  wanted: readonly string[],
  number: number,
): string {
  const unwanted = page.filter((line) => !wanted.includes(line));
  const complaint = unwanted.length > 0 ? `You ${unwanted.join(', and ')}.` : 'It was not done.';
  const reason = number > 1 && rule ? rule.text : complaint;
  return `That is ${number > 1 ? 'still ' : ''}not right. ${reason}${page.length > 0 ? ' I have undone it.' : ''} Once more: ${text}`;
}
