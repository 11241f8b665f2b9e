import { type ZodType, z } from 'zod';
import type { Verdict } from '../../../core/trial.js';
import type { Usual } from '../benchmark.js';

/** What every record of the data set has. A meeting's golden plan is a list of sentences. */
export const common = z.object({
  prompt_0shot: z.string(),
  prompt_5shot: z.string(),
  golden_plan: z.union([z.string(), z.array(z.string()).transform((steps) => steps.join(' '))]),
});

export interface Example extends z.output<typeof common> {
  /** The official scorer decides. The constraints are our own reading of the prompt, and only explain. */
  judge(output: string): Verdict;
}

/** One of NATURAL PLAN's three tasks. */
export interface Puzzle {
  name: string;
  /** Of its file and its ids. */
  stem: string;
  /** How each task in the five-shot prompt begins. */
  lead: string;
  usual: Usual;
  example: ZodType<Example>;
}

export const readable = 'the form of the examples';

/** The official five-shot prompt, cut where the worked examples end. */
export function promptOf(
  { lead }: Puzzle,
  { prompt_5shot: prompt }: Example,
): { examples: string; input: string } {
  const at = Math.max(0, prompt.lastIndexOf(lead));
  return { examples: prompt.slice(0, at).trim(), input: prompt.slice(at) };
}
