export { backtest } from './backtest/index.js';
export type { Backtest, Example } from './backtest/result.js';
export { type CompiledCheck, compileCheck } from './compile.js';
export { checkLanguage } from './description.js';
export { factsAt } from './facts.js';
export { runCheck } from './run.js';
