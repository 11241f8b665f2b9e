import { Option } from 'commander';
import { type RunSettings, recallChoices } from '../../lab/run/settings.js';
import { distributable } from '../cluster-options.js';
import { type ModelFlags, modelOptions, modelSettings } from '../options.js';
import { atTerminal, taskOptions } from '../task-options.js';

type Flags = Omit<RunSettings, 'tasks' | 'method'> & ModelFlags & { method?: string; verbose?: boolean };

export const run = distributable<Flags>({
  usage: 'run <tasks>',
  summary: 'Attempt the tasks of a benchmark, a JSONL or CSV file, or a module with your agent',
  examples: [
    'run house-rules --model local --limit 5 --verbose',
    'run tasks.csv --model openai:gpt-5-mini --method retry --max-tokens 200000',
    "run agent.js --model anthropic:claude-sonnet-4-5 --evaluator 'command:npm test'",
  ],
  options: () => [
    new Option('--method <name>', 'see `unrepeat methods` (default: reflexion, or samule with --reflector)'),
    new Option('--recall <what>', 'what the store adds to a first attempt')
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
    return { json: report, text: runView(report), status: report.errors > 0 ? 1 : undefined };
  },
});
