import { useState } from 'react';
import type { BacktestView, CheckToTry } from '../../src/browse/try-check.js';
import type { Api } from '../../src/server/api.js';
import { type Asked, useAsked } from '../asked.js';

export interface Tried extends Asked<Api['post /views/checks/try']['answer']> {
  /** Tests the check as it is now on every run. The next edit goes back to a sample. */
  testWhole(): void;
}

/** The back-test of a check, `delay` milliseconds after it last changed. With no check, nothing is asked. */
export function useTried(check: CheckToTry | undefined, delay: number): Tried {
  const [wholeFor, setWholeFor] = useState<string>();
  const key = JSON.stringify(check);
  const input = check && { ...check, isWhole: key === wholeFor };
  const asked = useAsked('post /views/checks/try', { input, isOff: !check, delay });
  return { ...asked, testWhole: () => setWholeFor(key) };
}

/** The back-test of the check as it is now, if it has come and the check is sound. */
export const currentOf = ({ answer, isCurrent }: Tried): BacktestView | undefined =>
  isCurrent && answer && !('mistake' in answer) ? answer : undefined;

export const mistakeOf = ({ answer, isCurrent }: Tried): string | undefined =>
  isCurrent && answer && 'mistake' in answer ? answer.mistake : undefined;
