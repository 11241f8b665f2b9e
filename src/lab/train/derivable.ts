import { leavesOf } from '../../core/json.js';
import { unique } from '../../core/lists.js';
import { mentions } from '../../core/text.js';
import type { Reference } from '../../core/trial.js';
import { wordsOf } from '../../platform/language/words.js';

export interface VisibleText {
  /** All that the model reads. */
  prompt: string;
  /** The lessons' rules, which it can learn by heart. */
  rules: string;
}

const speaksOfTheKey = /\b(?:the|a|this) (?:reference(?! (?:number|code|id)\b)|answer key|passed trial)\b/i;
const sentenceEnd = /(?<=[.!?]) +(?=\p{Lu})/u;
const months = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const longestValue = 200;
const mostPieces = 5;

/**
 * The text without the sentences that speak of the reference, give its answer, or hold a value of its calls
 * that cannot be worked out from the visible text. A model that is taught such sentences learns to make values up.
 */
export function derivablePart(text: string, reference: Reference | undefined, visible: VisibleText): string {
  const { output = [], mentions: facts = [], calls = [] } = reference ?? {};
  const values = unique(calls.flatMap((call) => leavesOf(call.arguments)));
  const pieces = values.length > 0 ? piecesOf(visible) : new Set<string>();
  const secrets = [...leavesOf([output, facts]), ...values.filter((value) => !isMadeOf(value, pieces))];
  const tells = (sentence: string): boolean =>
    speaksOfTheKey.test(sentence) || secrets.some((secret) => holds(sentence, secret));
  // A value may span sentences, so a line is looked at whole as well.
  const lines = text.split('\n').map((line) => {
    const kept = line.split(sentenceEnd).filter((sentence) => !tells(sentence));
    return tells(kept.join(' ')) ? '' : kept.join(' ');
  });
  return lines.filter(Boolean).join('\n');
}

function holds(sentence: string, secret: string): boolean {
  if (/^(?:yes|no)$/i.test(secret) && !/\b(?:answer|say|repl|respond)/i.test(sentence)) return false;
  const number = /^\d[\d,.]*$/.test(secret) ? numbersIn(secret)[0] : undefined;
  if (number !== undefined && numbersIn(sentence).includes(number)) return true;
  return [secret, JSON.stringify(secret).slice(1, -1)].some((form) => mentions(sentence, form));
}

const atomsOf = (text: string): string[] => text.toLowerCase().match(/\p{L}+|\p{N}+/gu) ?? [];
const numbersIn = (text: string): number[] =>
  unique((text.replace(/(?<=\d),(?=\d{3})/g, '').match(/\d+(?:\.\d+)?/g) ?? []).map(Number));

/** The words and numbers of the visible text, and what a rule's constant makes of a number in the prompt. */
function piecesOf({ prompt, rules }: VisibleText): Set<string> {
  const given = prompt.replace(/^\[\d+\] /gm, '');
  const constants = numbersIn(rules).filter((constant) => constant > 1);
  const worked = numbersIn(given).flatMap((number) =>
    constants.flatMap((constant) => [
      number * constant,
      number / constant,
      number + constant,
      number - constant,
    ]),
  );
  const named = wordsOf(given).flatMap((word) => months.indexOf(word.slice(0, 3)) + 1 || []);
  const numbers = [...worked, ...named].map((number) =>
    atomsOf(`${Number(number.toPrecision(12))}`).join(''),
  );
  return new Set([...atomsOf(`${given}\n${rules}`), ...numbers].map(unpadded));
}

const unpadded = (piece: string): string => piece.replace(/^0+(?=\d)/, '');

/** Letter case, separators and padding are forms that a rule can give. Long numbers may be joined from parts. */
function isMadeOf(value: string, pieces: ReadonlySet<string>): boolean {
  if (value.length > longestValue) return false;
  const joins = (rest: string, left: number, shortest: number): boolean =>
    pieces.has(unpadded(rest)) ||
    (left > 1 &&
      [...rest].some(
        (_, at) =>
          at >= shortest &&
          rest.length - at >= 2 &&
          pieces.has(rest.slice(0, at)) &&
          joins(rest.slice(at), left - 1, 2),
      ));
  const atoms = atomsOf(value);
  return (
    pieces.has(unpadded(atoms.join(''))) ||
    atoms.every((atom) => joins(atom, /^\d{7,20}$/.test(atom) ? mostPieces : 1, 1))
  );
}
