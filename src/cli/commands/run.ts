import { Option } from 'commander';
import { type RunSettings, recallChoices } from '../../lab/run/settings.js';
import { distributable } from '../cluster-options.js';
import { browseStep, learnStep } from '../next/steps.js';
import { type ModelFlags, modelOptions, modelSettings } from '../options.js';
import { aboutTasks, atTerminal, taskOptions } from '../task-options.js';

type Flags = Omit<RunSettings, 'tasks' | 'method'> & ModelFlags & { method?: string; verbose?: boolean };

export const run = distributable<Flags>({
  usage: 'run <tasks>',
  summary: 'Run an agent on a benchmark or on your own tasks, with one method',
  details: aboutTasks,
  examples: [
    'run house-rules --model local --limit 5 --verbose',
    'run tasks.csv --model openai:gpt-5-mini --method retry --max-tokens 200000',
    "run agent.js --model anthropic:claude-sonnet-4-5 --evaluator 'command:npm test'",
  ],
  usual: ['model', 'method', 'limit', 'trials', 'verbose'],
  options: () => [
    new Option(
      '--method <name>',
      'the method to use; `unrepeat methods` lists them (default: reflexion, or samule with --reflector)',
    ),
    new Option('--recall <what>', 'what to add from the store to a first attempt')
      .choices(recallChoices)
      .default('lessons'),
    ...taskOptions(),
    ...modelOptions(),
  ],

  async action({ args: [tasks], options, scope, store }) {
    const [app, { runView }] = await Promise.all([
      import('../../lab/run/index.js'),
      import('../views/run.js'),
    ]);

    const { method = options.reflector ? 'samule' : 'reflexion' } = options;
    const report = await app.run(
      await store(),
      { ...modelSettings(options), tasks: `${tasks}`, method, ...(await atTerminal(options)) },
      scope,
    );
    if (report.errors > 0) return { json: report, text: runView(report), status: 1 };
    const anyFailed = report.results.some(({ passed, checks }) => passed === false || checks.includes(false));
    return { json: report, text: runView(report), next: () => (anyFailed ? learnStep : browseStep) };
  },
});
