import { UsageError } from '../../core/errors.js';
import type { Evaluator } from '../../core/roles.js';
import { couldNotRun, runShell, type ShellOptions } from '../../platform/processes/process.js';

export type CommandOptions = Partial<Pick<ShellOptions, 'cwd' | 'env' | 'timeoutMs'>>;

/**
 * Passes when the shell command exits with 0. It gets the agent's output on standard input and the
 * task's id in UNREPEAT_TASK, and the end of what it prints is the feedback.
 */
export function command(line: string, { cwd, env, timeoutMs = 300_000 }: CommandOptions = {}): Evaluator {
  return async ({ task, output }, { signal }) => {
    const options = {
      cwd,
      env: { UNREPEAT_TASK: task.id, ...env },
      input: output,
      timeoutMs,
      keep: 2000,
      signal,
    };
    const { status, timedOut, stdout, stderr } = await runShell(line, options);
    if (status === 0) return { passed: true, judge: 'tool' };
    if (couldNotRun(status)) {
      throw new UsageError(
        `The evaluator \`${line}\` could not run. Check the command. It said: ${stderr.trim()}`,
      );
    }
    const how = timedOut ? `ran for more than ${timeoutMs / 1000} s` : `exited with ${status ?? 'a signal'}`;
    const feedback = [`The check ${how}.`, stdout.trim(), stderr.trim()].filter(Boolean).join('\n');
    return { passed: false, judge: 'tool', feedback };
  };
}
