import { unique } from '../../../../core/lists.js';
import { type Proposer, type Use, varied } from './value-rule.js';

const fullName = /(?=(?<!\p{L})(\p{Lu}\p{Ll}+) (\p{Lu}\p{Ll}+))/gu;

/** The ways in which a part of a name may be written, by how a lesson shows each. Longer forms come first. */
function formsOf(first: string, last: string): [label: string, text: string][] {
  const parts = [['Firstname', first] as const, ['Lastname', last] as const];
  return [
    ...parts.flatMap(([label, text]): [string, string][] => [
      [label, text],
      [label.toLowerCase(), text.toLowerCase()],
      [label.toUpperCase(), text.toUpperCase()],
    ]),
    ...parts.flatMap(([label, text]): [string, string][] => [
      [`${label.slice(0, -4).toUpperCase()} INITIAL`, text.charAt(0)],
      [`${label.slice(0, -4).toLowerCase()} initial`, text.charAt(0).toLowerCase()],
    ]),
  ];
}

function patternsOf({ request, right }: Use): string[] {
  return [...request.matchAll(fullName)].flatMap(([, first = '', last = '']) => {
    const forms = formsOf(first, last);
    const whole = forms.slice(0, 6).filter(([, text]) => String(right).includes(text));
    if (whole.length === 0) return [];
    const marked = whole.reduce((text, [label, part]) => text.replace(part, `<${label}>`), String(right));
    // An initial is a letter that stands alone once the whole parts are out.
    const initial = (letter: string): string => {
      const form = forms
        .slice(6)
        .find(
          ([label, text]) =>
            text === letter && !marked.toLowerCase().includes(`<${label.split(' ')[0]?.toLowerCase()}`),
        );
      return form ? `<${form[0]}>` : letter;
    };
    return [marked.replace(/(?<!\p{L})\p{L}(?!\p{L})/gu, initial)];
  });
}

/** A full name put in another order, or cut to an initial. */
export const nameOrder: Proposer = function* (uses) {
  for (const pattern of unique(uses.slice(0, 5).flatMap(patternsOf))) {
    const holds = (use: Use): boolean => patternsOf(use).includes(pattern);
    if (pattern === '<Firstname> <Lastname>' || !varied(uses, holds)) continue;
    yield {
      says: (argument) => `write ${argument} as "${pattern}".`,
      holds,
      constants: [pattern],
      excerpts: pattern.split(/<[^>]+>/),
    };
  }
};
