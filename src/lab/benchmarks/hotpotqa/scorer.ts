import type { Evaluator } from '../../../core/roles.js';
import { exactMatch, overlap } from '../../evaluators/match.js';

/** Passes on an exact match, and gives F1 as the score, both as the official scorer has them. */
export function officialMatch(answer: string): Evaluator {
  const exact = exactMatch(answer, officialForm);
  return async (trajectory, context) => ({
    ...(await exact(trajectory, context)),
    score: f1(officialForm(trajectory.output), officialForm(answer)),
  });
}

/** Punctuation is deleted, not replaced, and only that of ASCII. */
function officialForm(text: string): string {
  return text
    .toLowerCase()
    .replace(/[!-/:-@[-`{-~]/g, '')
    .replace(/(?<![\p{L}\p{N}])(?:a|an|the)(?![\p{L}\p{N}])/gu, ' ')
    .replace(/\s+/g, ' ')
    .trim();
}

function f1(output: string, answer: string): number {
  const closed = [output, answer].some((text) => ['yes', 'no', 'noanswer'].includes(text));
  return !output || (closed && output !== answer) ? 0 : overlap(output, answer);
}
