import { analyse } from '../browse/analysis.js';
import { findings } from '../browse/findings.js';
import { openProject, projectList } from '../browse/projects.js';
import { tryCheck } from '../browse/try-check.js';
import type { Store } from '../core/store.js';
import { type BacktestRequest, backtestChecks } from '../lessons/backtest.js';

type Control = { signal: AbortSignal };

/** Work that reads every run and calls no model. Options and results are plain data, which can pass between processes. */
export const readings = {
  analyse: (store: Store, _: unknown, control: Control) => analyse(store, control),
  findings: (store: Store, _: unknown, control: Control) => findings(store, control),
  'back-test': (store: Store, request: BacktestRequest, { signal }: Control) =>
    backtestChecks(store, { ...request, signal }),
  'try a check': tryCheck,
  'list projects': projectList,
  'open a project': openProject,
};

export type Reading = keyof typeof readings;

/** Up to so many runs, the work takes less time than starting a process for it. Only `analyse` reads no steps. */
export const fewRunsFor = (reading: Reading): number => (reading === 'analyse' ? 2000 : 20);
