import type { Evaluator } from '../../core/roles.js';
import type { Task } from '../../core/trial.js';

/** The right answer, several that are all right, or a way to look them up. */
export type Expected = string | readonly string[] | ((task: Task) => string | readonly string[]);

/** Says only right or wrong, ignoring case, punctuation, articles and spacing. */
export function exactMatch(expected: Expected, normalise: (text: string) => string = normalised): Evaluator {
  return scored(expected, 1, (output, answer) => Number(normalise(output) === normalise(answer)));
}

/** Passes when the words of the output and the answer overlap by an F1 of at least `threshold`. */
export function f1(expected: Expected, threshold = 0.8): Evaluator {
  return scored(expected, threshold, (output, answer) => overlap(normalised(output), normalised(answer)));
}

function scored(
  expected: Expected,
  threshold: number,
  compare: (output: string, answer: string) => number,
): Evaluator {
  return async ({ task, output }) => {
    const answers = [typeof expected === 'function' ? expected(task) : expected].flat();
    const score = Math.max(0, ...answers.map((answer) => compare(output, answer)));
    const passed = score >= threshold;
    return { passed, score, judge: 'oracle', ...(!passed && { feedback: 'The answer is wrong.' }) };
  };
}

/** A number keeps its sign and its point, so -1.5 is not 15. An answer such as "A" or ">" is kept whole. */
export function normalised(text: string): string {
  const plain = text.normalize('NFKC').toLowerCase().trim();
  const words = plain
    .replace(/(?<=\d),(?=\d{3}\b)|['’]|(?<=\p{L})\./gu, '')
    .match(/(?:(?<![\p{L}\p{N}])-)?\.?\d+(?:[./:]\d+)*|[\p{L}\p{M}\p{N}]+[+#]*/gu);
  const telling = words?.filter((word) => !['a', 'an', 'the'].includes(word));
  return telling?.join(' ') || words?.join(' ') || plain;
}

/** F1 over the words of two texts that are already normalised. */
export function overlap(output: string, answer: string): number {
  const said = output.split(' ');
  const wanted = answer.split(' ');
  const unmatched = [...wanted];
  for (const word of said) if (unmatched.includes(word)) unmatched.splice(unmatched.indexOf(word), 1);
  return (2 * (wanted.length - unmatched.length)) / (said.length + wanted.length);
}
