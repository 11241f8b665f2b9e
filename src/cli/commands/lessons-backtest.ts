import { Option } from 'commander';
import { UsageError } from '../../core/errors.js';
import type { Definition, StoreFlags } from '../command.js';
import { noRuns } from '../empty-store.js';
import { situationOf } from '../next/situation.js';
import { approveStep, lessonsStep } from '../next/steps.js';
import { wholeNumber } from '../options.js';
import { pageOf } from '../views/page.js';
import { type CheckFlags, checkFrom, checkOptions } from './lessons-check.js';

export const backtest: Definition<CheckFlags & StoreFlags & { show?: number }> = {
  usage: 'backtest [ids...]',
  summary:
    'Test checks on the stored runs; exit with 3 if one stops too many correct calls or no longer works',
  examples: ['lessons backtest', 'lessons backtest --check-tool refund --stop-when "args.amount > 200"'],
  options: () => [
    ...checkOptions(),
    new Option('--show <count>', 'how many examples of each kind to show (default: 3)').argParser(
      wholeNumber(0),
    ),
  ],
  async action({ args: [ids = []], options, scope, store: open }) {
    const check = checkFrom(options);
    if (check === null) throw new UsageError('--stop-when is empty. Give it an expression, or leave it out.');
    const [{ backtestChecks }, { backtestView }, store] = await Promise.all([
      import('../../lessons/backtest.js'),
      import('../views/backtest.js'),
      open(),
    ]);
    const request = { lessons: [ids].flat(), check, examples: options.show, signal: scope.signal };
    const report = await backtestChecks(store, request);
    if (report.lessons.some(({ runs }) => runs.failed + runs.passed + runs.unknown === 0)) throw noRuns();
    return {
      json: report,
      text: backtestView(report, pageOf()),
      async next() {
        const faulty = report.lessons.find(({ isWithinLimit, warning }) => !isWithinLimit || warning);
        const id = (report.broken[0] ?? faulty)?.id;
        if (check) return undefined;
        if (id !== undefined)
          return {
            purpose: 'Next, fix the check with `unrepeat lessons edit`, or retire its lesson:',
            command: ['lessons', 'retire', id],
          };
        const situation = await situationOf(store, options);
        const only = report.lessons.length === 1 ? report.lessons[0]?.id : undefined;
        const candidate = situation.candidates.find((lesson) => lesson.id === only);
        return candidate ? approveStep(candidate.id) : lessonsStep(situation);
      },
      status: report.passed ? undefined : 3,
    };
  },
};
