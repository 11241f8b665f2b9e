import { clipped } from '../../core/text.js';
import { type ExampleKind, falseStopLimit, type Tally } from '../../learn/checks/backtest/result.js';
import type { CheckReport, TestedLesson } from '../../learn/checks/of-lessons.js';
import type { Recurrence } from '../../learn/checks/recurrence.js';
import { checkLine } from './lesson.js';
import { type Page, paragraphs } from './page.js';
import { shortId } from './runs.js';
import { counted, listed, percent, whole } from './text.js';

const exampleHeadings: Record<ExampleKind, string> = {
  falseStop: 'False stops',
  failed: 'In failed runs',
  nearMiss: 'Near misses',
  unknown: 'In runs with no verdict',
  unjudged: 'Could not be evaluated',
};

const limit = percent(falseStopLimit);

export function backtestView(report: CheckReport, { width }: Page): string {
  const { lessons, broken } = report;
  if (lessons.length + broken.length === 0)
    return 'No lesson in use has a check. `unrepeat lessons add TEXT --check-tool TOOL --stop-when EXPRESSION` writes one.';
  const over = lessons.filter(({ isWithinLimit }) => !isWithinLimit).map(({ id }) => id);
  const flagged = lessons.filter(({ warning }) => warning).map(({ id }) => id);
  const closing = [
    over.length > 0
      ? `Over the limit of ${limit} false stops: ${listed(over)}.`
      : `No check is over the limit of ${limit} false stops.`,
    ...(flagged.length > 0 ? [`May no longer work: ${listed(flagged)}.`] : []),
    ...brokenLines(report),
  ];
  return paragraphs([...lessons.map((lesson) => entry(lesson, width)), closing], width);
}

function entry(lesson: TestedLesson, width: number): string[] {
  const { id, text, check, sourceTasks, otherTasks, calls, unjudgedCalls, recurrence, warning } = lesson;
  const noun = check.tool === undefined ? 'replies' : 'calls';
  const hasSources = Object.values(sourceTasks.runs).some(Boolean);
  const otherStops =
    otherTasks.passedCalls > 0
      ? `, and falsely stops ${whole(otherTasks.falseStops)} of ${whole(otherTasks.passedCalls)} ${noun}`
      : '';
  const lines = [
    checkLine(check),
    `It fires in ${firings(lesson)}.`,
    falseStops(lesson, noun),
    hasSources && `In tasks that it was not written from, it fires in ${firings(otherTasks)}${otherStops}.`,
    unjudgedCalls > 0 && `It could not be evaluated on ${whole(unjudgedCalls)} of ${whole(calls)} ${noun}.`,
    calls === 0 && check.tool !== undefined && `No stored run calls ${check.tool}. Check the name.`,
    recurrence && recurrence.runs > 0 && recurrenceText(recurrence),
    warning,
    ...exampleLines(lesson, width),
  ];
  return [`${id}  ${clipped(text, width - 12)}`, ...lines.flatMap((line) => (line ? `  ${line}` : []))];
}

function firings({ runs, failedRuns, passedRuns, unknownRuns, subAgents }: Tally): string {
  const called = subAgents > 0 ? `, and ${counted(subAgents, 'sub-agent')}` : '';
  if (runs.failed + runs.passed === 0 && runs.unknown > 0)
    return `${whole(unknownRuns)} of ${counted(runs.unknown, 'run')} with no verdict${called}`;
  const failed = `${whole(failedRuns)} of ${counted(runs.failed, 'failed run')}`;
  const passed = `${whole(passedRuns)} of ${whole(runs.passed)} passed`;
  if (runs.unknown === 0) return `${failed} and ${passed}${called}`;
  return `${failed}, ${passed} and ${whole(unknownRuns)} of ${whole(runs.unknown)} with no verdict${called}`;
}

function falseStops(lesson: TestedLesson, noun: string): string {
  const { falseStops, stoppedCalls, passedCalls, falseStopRate, isWithinLimit } = lesson;
  if (passedCalls === 0)
    return 'No passed run has anything for it to check, so its rate of false stops is unknown.';
  const nearMisses = stoppedCalls - falseStops;
  const [low, high] = [falseStopRate.low, falseStopRate.high].map((share) => (100 * share).toFixed(1));
  return [
    `It falsely stops ${whole(falseStops)} of ${whole(passedCalls)} ${noun} in passed runs (95% interval ${low}–${high}%).`,
    nearMisses > 0 && `${counted(nearMisses, 'near miss is', 'near misses are')} not counted.`,
    !isWithinLimit && 'That is over the limit.',
    isWithinLimit &&
      falseStopRate.high > falseStopLimit &&
      `That is too few to show that the true rate is under ${limit}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function exampleLines({ examples }: TestedLesson, width: number): string[] {
  return Object.entries(exampleHeadings).flatMap(([kind, heading]) => {
    const rows = examples[kind as ExampleKind].flatMap(({ trajectory, step, text, facts }) => [
      `  ${shortId(trajectory)} step ${step}  ${clipped(text, width - 24)}`,
      `    ${facts.join('; ')}`,
    ]);
    return rows.length > 0 ? [heading, ...rows] : [];
  });
}

function recurrenceText({ since, runs, failedRuns, passedRuns, unknownRuns }: Recurrence): string {
  const opening = `Since its approval on ${since.slice(0, 10)}`;
  const fired = failedRuns + passedRuns + unknownRuns;
  const split = `: ${whole(failedRuns)} failed, ${whole(passedRuns)} passed anyway, ${whole(unknownRuns)} with no verdict`;
  return `${opening}, it fires in ${whole(fired)} of the ${counted(runs, 'run')} that it applies to${fired > 0 ? split : ''}.`;
}

const brokenLines = ({ broken }: CheckReport): string[] =>
  broken.map(({ id, mistake }) => `${id} never runs. ${mistake.split('\n')[0]}`);

/** For the report of `learn`: the approved checks that have met a later run, or need attention. */
export function recurrenceLines(report: CheckReport): string[] {
  const rows = report.lessons.flatMap(({ id, text, recurrence, warning }) => {
    const notes = [recurrence?.runs ? recurrenceText(recurrence) : '', warning ?? ''].filter(Boolean);
    return notes.length > 0 ? [`${id}  ${clipped(text, 80)}`, ...notes.map((note) => `  ${note}`)] : [];
  });
  const lines = [...rows, ...brokenLines(report)];
  return lines.length > 0 ? ['Approved checks on later runs', ...lines.map((line) => `   ${line}`)] : [];
}
