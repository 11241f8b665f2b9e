import { Outage, UsageError } from '../../../core/errors.js';
import { couldNotRun, runShell } from '../../../platform/processes/process.js';
import { type Exchange, longestReply } from './protocol.js';

export interface CommandOptions {
  /** Variables that it gets although they look like secrets. */
  passEnv?: readonly string[];
  timeoutMs: number;
}

/** EX_TEMPFAIL. */
const tryLater = 75;

/** Starts the command for each attempt, with the request on standard input. */
export function byCommand(line: string, { passEnv = [], timeoutMs }: CommandOptions): Exchange {
  const unset = passEnv.findIndex((name) => process.env[name] === undefined);
  // What was given may be a secret in place of its name, so it is not repeated.
  if (unset >= 0)
    throw new UsageError(
      `--pass-env needs the names of environment variables that are set. Name number ${unset + 1} in the list is not set.`,
    );
  const env = Object.fromEntries(passEnv.map((name) => [name, process.env[name]]));

  return async (input, { signal }) => {
    const exit = await runShell(line, { env, input, timeoutMs, keep: longestReply + 1, signal });
    const { status, stdout, timedOut } = exit;
    const said = exit.stderr.trim().slice(-1000);
    if (timedOut) return { crash: `The agent ran for more than ${timeoutMs / 1000} s.` };
    if (status === tryLater)
      throw new Outage('overloaded', `The agent reported that a service is unavailable. ${said}`.trim());
    if (couldNotRun(status))
      throw new UsageError(`The agent could not run. Check the command. It said: ${said}`);
    if (stdout.length > longestReply) return { crash: 'The agent printed more than 16 MB.' };
    if (status === 0) return { reply: stdout };
    return { crash: `The agent exited with ${status ?? 'a signal'}. ${said}`.trim() };
  };
}
