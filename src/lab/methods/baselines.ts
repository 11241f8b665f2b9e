import * as strategies from '../strategies/retry.js';
import type { Method } from './method.js';

export const single: Method = {
  name: 'single',
  summary: 'One attempt.',
  solver: (parts) => strategies.retry({ ...parts, maxTrials: 1 }),
};

export const retry: Method = {
  name: 'retry',
  summary: 'Retry with a fresh sample and no feedback. This is the baseline to beat.',
  solver: strategies.retry,
};

export const warming: Method = {
  name: 'warming',
  summary: 'Retry with the temperature rising to 0.5.',
  solver: strategies.warming,
};
