export { type BacktestOptions, backtest, type CheckToTest } from './backtest/index.js';
export { type Backtest, type Example, falseStopLimit, type Tally } from './backtest/result.js';
export { type CompiledCheck, compileCheck } from './compile.js';
export { checkLanguage } from './description.js';
export { type CheckedCall, type Facts, factsAt } from './facts.js';
export { type CheckResult, runCheck } from './run.js';
