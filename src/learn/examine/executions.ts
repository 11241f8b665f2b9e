import type { Step } from '../../core/trial.js';
import { errorIn, exitStatusIn } from './error-in.js';

/** Code that an agent wrote into a message, and that the next message reports on. No tool call records it. */
export interface Execution {
  code: Step;
  report: Step;
  error?: string;
}

export function executionsIn(steps: readonly Step[]): Execution[] {
  return steps.flatMap((report, at) => {
    const code = steps[at - 1];
    if (code?.role !== 'assistant' || code.calls?.length || !code.text.includes('```')) return [];
    const traceback = report.text.startsWith('Traceback (most recent call last)');
    if (report.role !== 'tool' && !traceback && exitStatusIn(report.text) === undefined) return [];
    return { code, report, error: errorIn(report.text, report.result?.error) };
  });
}
