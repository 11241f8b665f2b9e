import { Option } from 'commander';
import { UnrepeatError, UsageError } from '../../core/errors.js';
import type { Definition } from '../command.js';
import { wholeNumber } from '../options.js';
import { type PageFlags, pageOf } from '../views/page.js';
import { type CheckFlags, checkFrom, checkOptions } from './lessons-check.js';

export const backtest: Definition<CheckFlags & PageFlags & { show?: number }> = {
  usage: 'backtest [ids...]',
  summary: 'Run checks over the stored runs; exits 3 if one stops too many right calls, or no longer works',
  examples: ['lessons backtest', 'lessons backtest --check-tool refund --stop-when "args.amount > 200"'],
  options: () => [
    ...checkOptions(),
    new Option('--show <count>', 'examples of each kind (default: 3)').argParser(wholeNumber(0)),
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
    if (report.lessons.some(({ runs }) => runs.failed + runs.passed + runs.unknown === 0))
      throw new UnrepeatError('There are no runs to test the checks on. Add some: unrepeat import ./traces');
    return {
      json: report,
      text: backtestView(report, pageOf(options)),
      status: report.passed ? undefined : 3,
    };
  },
};
