import { Option } from 'commander';
import { UsageError } from '../core/errors.js';
import { type PlatformName, type PullOptions, platformNames } from '../traces/pull/options.js';

export type PullFlags = Pick<PullOptions, 'project' | 'passIf' | 'writeBack'>;

export const pullOptions = (): Option[] => [
  new Option(
    '--project <name>',
    "the platform's project, or MLflow's experiment (default: from the platform's environment variables)",
  ),
  new Option(
    '--pass-if <rule>',
    'decide pass or fail by a rule on the platform\'s scores, such as "correctness >= 0.8"',
  ),
  new Option('--write-back', "write each failed run's cause back to its trace, as a score or a tag"),
];

export interface ScheduledPullFlags extends PullFlags, Pick<PullOptions, 'redact'> {
  pull?: PlatformName;
}

/** For `serve`. */
export const scheduledPullOptions = (): Option[] =>
  [
    new Option(
      '--pull <platform>',
      'fetch new traces from this platform before each round of learning',
    ).choices(platformNames),
    ...pullOptions(),
  ].map((option) => option.helpGroup('Pulling traces:'));

export function scheduledPullIn(flags: ScheduledPullFlags): PullOptions | undefined {
  const { pull: platform, project, passIf, writeBack, redact } = flags;
  if (platform) return { platform, project, passIf, writeBack, redact };
  if ((project ?? passIf ?? writeBack) === undefined) return undefined;
  throw new UsageError(
    '--project, --pass-if and --write-back apply to pulled traces. Add --pull and the platform.',
  );
}
