import { Option } from 'commander';
import type { Scope } from '../../core/scope.js';
import { benchmarks } from '../../lab/benchmarks/index.js';
import type { CompareSettings } from '../../lab/compare/settings.js';
import { distributable } from '../cluster-options.js';
import type { Result } from '../command.js';
import { forRealStep } from '../next/model.js';
import { type ModelFlags, modelOptions, modelSettings, repeated, wholeNumber, wordList } from '../options.js';
import { levelOptions } from '../reading-options.js';
import { aboutTasks, atTerminal, taskOptions } from '../task-options.js';

type Flags = Omit<CompareSettings, 'tasks'> &
  ModelFlags & { out?: string[]; verbose?: boolean; dryRun?: boolean };

export const compare = distributable<Flags>({
  usage: 'compare <tasks>',
  summary: 'Compare methods such as Reflexion on the same tasks, with their cost',
  details: aboutTasks,
  examples: [
    'compare house-rules --methods retry,reflexion --model local --limit 20',
    'compare tasks.csv --methods retry,reflexion,lessons --model openai:gpt-5-mini --repeats 3 --out result.md',
    'compare tau-retail --model openai:gpt-5-mini --dry-run',
  ],
  usual: ['methods', 'model', 'limit', 'repeats', 'dry-run', 'out'],
  options: () => [
    new Option(
      '--methods <a,b,c>',
      'the methods to compare, with the baseline first; `unrepeat methods` lists them',
    )
      .argParser((text) => wordList(text))
      .default(['retry', 'reflexion'], 'retry,reflexion'),
    new Option('--repeats <n>', 'run each task this many times, with different seeds (default: 1)').argParser(
      wholeNumber(1),
    ),
    new Option('--train <n>', 'how many tasks the methods that learn may train on').argParser(wholeNumber(1)),
    new Option(
      '--curve <a,b>',
      'also test after these smaller numbers of training tasks, for a learning curve',
    ).argParser((text) => wordList(text).map(wholeNumber(1))),
    new Option('--out <file>', 'write the result to a .json, .csv or .md file; may be repeated').argParser(
      repeated,
    ),
    new Option('--dry-run', 'estimate the calls and the cost, without calling a model'),
    ...taskOptions(),
    ...levelOptions(),
    ...modelOptions(),
  ],

  async action({ args: [tasks], options: { out = [], dryRun, ...options }, scope, store }) {
    const [app, { compareText }, { resultFiles }] = await Promise.all([
      import('../../lab/compare/index.js'),
      import('../views/compare/index.js'),
      import('../result-files.js'),
    ]);

    const settings = { ...modelSettings(options), tasks: `${tasks}`, ...(await atTerminal(options)) };
    if (dryRun) return estimated(settings, scope);
    const write = await resultFiles(out, `${tasks}`);
    if (isPaid(settings)) {
      const { methodsOf } = await import('../../lab/compare/settings.js');
      const open = methodsOf(settings).find(({ unforeseeable }) => unforeseeable);
      const message = open
        ? `The cost of ${open.name} cannot be estimated. Add --max-cost to set a limit.`
        : (await estimated(settings, scope)).text;
      scope.emit({ type: 'notice', message });
    }
    const report = await app.compare(await store(), settings, scope);
    const written = await write(report, scope.emit);
    return {
      json: report,
      text: compareText(report),
      next: () =>
        report.errors > 0
          ? undefined
          : {
              purpose: 'Next, see the charts, and the runs behind them, under Experiments in the web UI:',
              command: ['serve'],
            },
      status: report.errors > 0 || !written ? 1 : undefined,
    };
  },
});

async function estimated(settings: CompareSettings, scope: Scope): Promise<Result> {
  const [{ estimateComparison }, { estimateText }] = await Promise.all([
    import('../../lab/compare/estimate/index.js'),
    import('../views/compare/estimate.js'),
  ]);
  const estimate = await estimateComparison(settings, scope);
  const highest = Math.max(...estimate.outlooks.map(({ cost }) => cost ?? 0));
  return { json: { estimate }, text: estimateText(estimate), next: () => forRealStep(settings, highest) };
}

/** A benchmark of ours, with its own actor, on a provider's model or one with a price. */
function isPaid({ tasks, actor, prices, model, actorModel = model }: CompareSettings): boolean {
  return (
    benchmarks.has(tasks) &&
    !actor &&
    (/^\s*(openai|anthropic|google):/i.test(`${actorModel}`) || Boolean(prices))
  );
}
