import type { ReactNode } from 'react';
import type { LessonView } from '../../src/browse/lessons.js';
import { snapshot } from '../api.js';
import { Backtest } from './backtest.js';
import { mistakeOf, useTried } from './tried.js';

/** The back-test of a lesson's check, if it has one. A report has no runs to test it on. */
export function CheckCard({ lesson: { id, check } }: { lesson: LessonView }): ReactNode {
  const isOff = !check || Boolean(snapshot);
  // The delay spares the server the lessons that a reader only passes through.
  const tried = useTried(isOff ? undefined : { ...check, lesson: id }, 200);
  const mistake = mistakeOf(tried)?.split('\n')[0];
  return !isOff && <Backtest tried={tried} instead={mistake && `This check never runs. ${mistake}`} />;
}
