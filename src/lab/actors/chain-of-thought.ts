import type { Actor } from '../../core/roles.js';
import type { ActorOptions } from './dialogue.js';
import { direct } from './direct.js';

const thinkFirst =
  'Work the problem out step by step. Then end with one line of the form "Answer: <the answer alone>".';

/** Reasons first, and outputs only the answer (Wei et al., 2022). Worked examples go in `instructions`. */
export function chainOfThought(options: ActorOptions): Actor {
  const reason = direct({
    ...options,
    instructions: [thinkFirst, options.instructions].filter(Boolean).join('\n\n'),
  });
  return async (task, context) => {
    const attempt = await reason(task, context);
    return { ...attempt, output: finalAnswer(attempt.output) };
  };
}

/** The first line after the last "Answer:", or else the last line. */
export function finalAnswer(reasoning: string): string {
  const parts = reasoning.split(/\banswer(?: is)?\**:\**/i);
  const lines = (parts.at(-1) ?? '').trim().split('\n');
  return ((parts.length > 1 ? lines[0] : lines.at(-1)) ?? '').replace(/^\*\*|\*\*$/g, '').trim();
}
