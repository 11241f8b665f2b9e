import type { CorrectionsReport } from '../../learn/corrections/phase.js';
import type { SupportedLesson } from '../../learn/corrections/summary.js';
import type { LearnReport } from '../../learn/report/fields.js';
import { lessonNotes } from './lesson.js';
import { shortId } from './runs.js';
import { counted } from './text.js';

/** The paragraphs on what people typed in coding logs: a heading, and each lesson with their words. */
export function correctionSections(report: LearnReport): string[][] {
  const { corrections } = report;
  if (!corrections) return [];
  const { logs, messages, refusals, interruptions, tooOld = 0, lessons } = corrections;
  const heading = [
    'What people corrected',
    `   ${counted(messages, 'typed message')} in ${counted(logs, 'log')}, with ${counted(refusals, 'reason')} for refusing a call and ${counted(interruptions, 'interruption')}.`,
    tooOld > 0 &&
      `   The model did not read ${counted(tooOld, 'older log')}. Raise --judge to have it do so.`,
    outlook(corrections, report),
  ].filter((line) => line !== false);
  return [heading, ...lessons.map((lesson) => lessonLines(lesson, report).map((line) => `   ${line}`))];
}

function outlook(
  { read, lessons }: CorrectionsReport,
  { waiting, stopped, estimate }: LearnReport,
): string | false {
  if (estimate) return '   The estimate includes reading those that are new, and not the whole logs.';
  if (read === undefined)
    return '   Without a model, only corrections that were repeated become lessons. A model can find the others.';
  return lessons.length === 0 && !waiting && !stopped && '   The model found no lasting rule in them.';
}

function lessonLines({ id, messages, logs, quotes }: SupportedLesson, { lessons }: LearnReport): string[] {
  const lesson = lessons.find((one) => one.id === id);
  if (!lesson) return [];
  const marks = [
    `${counted(messages, 'message')} in ${counted(logs, 'log')}`,
    lesson.always && 'for every prompt',
    lesson.status !== 'candidate' && lesson.status,
  ].filter(Boolean);
  return [
    `Lesson ${id} (${marks.join(', ')}): ${lesson.text}`,
    ...lessonNotes(lesson).map((line) => `   ${line.trim()}`),
    ...quotes.map(({ trajectory, step, text }) => `   ${shortId(trajectory)} step ${step}: "${text}"`),
  ];
}
