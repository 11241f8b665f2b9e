import { z } from 'zod';
import type { Model } from '../../core/model.js';
import type { Verdict } from '../../core/trial.js';

export const judgement = z.object({
  reason: z.string().max(1500),
  verdict: z.enum(['pass', 'fail', 'cannot tell']),
});

export function verdictFrom(answer: z.infer<typeof judgement> | undefined, { name }: Model): Verdict {
  const passed = !answer || answer.verdict === 'cannot tell' ? null : answer.verdict === 'pass';
  return { passed, judge: 'model', by: name, ...(answer && { feedback: answer.reason }) };
}
