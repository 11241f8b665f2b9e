import { Option } from 'commander';
import type { PlatformName } from '../../traces/pull/options.js';
import type { Definition } from '../command.js';
import { learnStep } from '../next/steps.js';
import { type PullFlags, pullOptions } from '../pull-options.js';
import { redactOption, type TraceFlags } from '../trace-input.js';
import { moment } from '../trend-input.js';
import { pageOf } from '../views/page.js';

interface Flags extends PullFlags, Pick<TraceFlags, 'redact'> {
  since?: string;
  fresh?: boolean;
}

export const pull: Definition<Flags> = {
  usage: 'pull <platform>',
  summary: 'Fetch new traces and scores from Langfuse, LangSmith, Phoenix or MLflow',
  details:
    'The platform is langfuse, langsmith, phoenix or mlflow. Its address and keys come from the environment variables that its own SDK reads.',
  examples: [
    'pull langfuse --since 7d --pass-if "correctness >= 0.8"',
    'pull phoenix --project support --write-back',
  ],
  options: () => [
    new Option(
      '--since <when>',
      'fetch traces since this date, or this long ago, such as 30d (default: 7d)',
    ).argParser((text) => moment(text)),
    ...pullOptions(),
    redactOption(),
    new Option('--fresh', 'fetch everything again, including what was pulled before'),
  ],

  async action({ args: [name], options, scope, store }) {
    const [{ pullTraces }, { checkedApi }, { pullView }] = await Promise.all([
      import('../../learn/pull-traces.js'),
      import('../../traces/pull/pull.js'),
      import('../views/pull.js'),
    ]);
    const { project, passIf, redact, writeBack, fresh } = options;
    const platform = `${name}`.toLowerCase() as PlatformName;
    const since = options.since === undefined ? undefined : new Date(options.since);
    const settings = { ...scope, platform, project, since, passIf, redact, writeBack, fresh };
    checkedApi(settings); // Before a store is made.
    const summary = await pullTraces(await store(), settings);
    const isUnread = summary.skipped.length > 0 && summary.trajectories + summary.unchanged === 0;
    return {
      json: summary,
      text: pullView(summary, options, pageOf()),
      next: () => (summary.added + summary.updated + summary.failed > 0 ? learnStep : undefined),
      status: isUnread ? 1 : undefined,
    };
  },
};
