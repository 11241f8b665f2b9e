import { isObject } from '../../core/json.js';
import { leavesOf, unique, wordsOf } from '../words.js';
import type { Disguise, Solved } from './material.js';
import { months } from './moments.js';

const standIns = [
  'Robin',
  'Ashby',
  'Dana',
  'Corwin',
  'Jules',
  'Tolland',
  'Noor',
  'Whitlock',
  'Sasha',
  'Everly',
];
const weekdays = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
const calendar = new Set([...months, ...months.map((month) => month.slice(0, 3)), ...weekdays]);
const personal =
  /name|customer|user|person|guest|client|member|patient|owner|contact|recipient|employee|address/i;
const properRun = /(?<!\p{L})\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)*(?!\p{L})/gu;

/** Changes the names of a task in any text, in the letter case in which it finds them. */
export function nameSwapper(solved: Solved, disguise: Disguise): (text: string) => string {
  const names = namesIn(solved, disguise).filter((word) => !disguise.isTrigger(word));
  const free = standIns.filter((name) => !names.includes(name.toLowerCase()));
  const swaps = new Map(names.map((name, at) => [name, free[at % free.length] ?? 'Name']));
  const whole = (word: string): string | undefined => cased(swaps.get(word.toLowerCase()), word);
  const initial = (letter: string): string =>
    cased([...swaps].find(([name]) => name.startsWith(letter.toLowerCase()))?.[1].charAt(0), letter) ??
    letter;

  return (text) => {
    const changed = text.replace(/\p{L}+/gu, (word) => {
      const afterInitial = word === word.toLowerCase() ? whole(word.slice(1)) : undefined;
      return whole(word) ?? (afterInitial ? initial(word.charAt(0)) + afterInitial : word);
    });
    const isOneName = changed !== text && text.match(/\p{L}+/gu)?.length === 2;
    return isOneName ? changed.replace(/(?<!\p{L})\p{L}(?!\p{L})/u, initial) : changed;
  };
}

function cased(name: string | undefined, like: string): string | undefined {
  if (like === like.toLowerCase()) return name?.toLowerCase();
  return like === like.toUpperCase() ? name?.toUpperCase() : name;
}

/** Full names, parts of handles and addresses, and single proper nouns that are rare or stand for a person. */
function namesIn({ request, calls }: Solved, { isConstant }: Disguise): string[] {
  const people = calls
    .flatMap(({ arguments: given }) => Object.entries(isObject(given) ? given : {}))
    .flatMap(([key, value]) => (personal.test(key) ? leavesOf(value).flatMap(wordsOf) : []));
  const isPerson = (word: string): boolean => people.includes(word.toLowerCase());
  const proper = [...request.matchAll(properRun)].flatMap(({ 0: run, index }) => {
    const words = run.split(' ').filter((word) => !calendar.has(word));
    const [first = '', ...rest] = words;
    // The first word of a sentence has a capital anyway, and most often it is a verb or a greeting.
    const opens = /(?:^|[.!?:\n])[^\p{L}\p{N}]*$/u.test(request.slice(0, index)) && run.startsWith(first);
    const isName = isPerson(first) || (rest.length === 1 && !isConstant(first));
    const own = opens && !isName ? rest : words;
    return own.length > 1 ? own : own.filter((word) => isPerson(word) || !isConstant(word));
  });
  const handles = request.match(/[\w.+-]+(?=@)|\b\p{L}+(?:_\p{L}+)+(?=_?\d)/gu) ?? [];
  return unique([...proper, ...handles].flatMap(wordsOf)).filter((word) => word.length > 1);
}
