import { clipped } from '../../core/text.js';
import type { LearnReport } from '../../learn/report/fields.js';
import type { RecurringStumble } from '../../learn/stumbles/keep.js';
import type { Period, SinceApproval } from '../../learn/stumbles/since-approval.js';
import { lessonNotes } from './lesson.js';
import { counted, percent, whole } from './text.js';

const mostWithoutLesson = 5;

/** The stumbles that are shown with their lesson. One whose lesson is a failure type's is shown under that type. */
export const taughtStumbles = ({ stumbles, types }: LearnReport): RecurringStumble[] =>
  stumbles.filter(
    ({ id, lesson }) =>
      lesson !== null && (lesson === id || !types.some((type) => type.lessons.includes(lesson))),
  );

/** Those with a lesson in full, and then a few of the rest. */
export function stumbleSections(report: LearnReport, width: number): string[][] {
  const { stumbles, lessons } = report;
  const taught = taughtStumbles(report).flatMap((stumble, at, all) => {
    const lesson = lessons.find(({ id }) => id === stumble.lesson);
    if (!lesson) return [];
    const label = `Lesson ${lesson.id}${lesson.status === 'candidate' ? '' : ` (${lesson.status})`}`;
    const isShownAbove = all.slice(0, at).some((earlier) => earlier.lesson === lesson.id);
    const teaching = isShownAbove
      ? [`${label} covers this too.`]
      : [...`${label}: ${lesson.text}`.split('\n'), ...lessonNotes(lesson)];
    const lines = [costText(stumble), ...teaching];
    return [[clipped(stumble.name, width), ...lines.map((line) => `   ${line}`)]];
  });
  const rest = stumbles.filter(({ lesson }) => lesson === null);
  const rows = rest
    .slice(0, mostWithoutLesson)
    .map(({ name, runs }) => `   ${counted(runs, 'run').padEnd(9)} ${clipped(name, width - 14)}`);
  const more =
    rest.length > rows.length ? [`   and ${rest.length - rows.length} more, which --json lists`] : [];
  return [
    taught.length > 0 ? ['Stumbles (calls that fail in run after run), the costliest first'] : [],
    ...taught,
    rows.length > 0 ? ['Stumbles (calls that fail in run after run) with no lesson', ...rows, ...more] : [],
  ];
}

const costText = ({ runs, subAgents, steps, tokens }: RecurringStumble): string =>
  `In ${counted(runs, 'run')}${subAgents ? ` and ${counted(subAgents, 'sub-agent')}` : ''}. It wasted at least ${counted(steps, 'step')} and about ${whole(tokens)} tokens.`;

/** The approved lessons that have met a later run. */
export function sinceApprovalLines({ sinceApproval }: LearnReport): string[] {
  const rows = sinceApproval
    .filter(({ after, stopped }) => after.runs + stopped > 0)
    .flatMap((record) => [
      `   ${record.id}  ${clipped(record.text, 80)}`,
      `     ${sinceApprovalText(record)}`,
    ]);
  return rows.length > 0 ? ['Did it stop?', ...rows] : [];
}

const periodText = ({ runs, mistaken }: Period): string =>
  runs === 0 ? 'no run' : `${whole(mistaken)} of ${counted(runs, 'run')} (${percent(mistaken / runs)})`;

export function sinceApprovalText({
  since,
  before,
  after,
  stopped,
  overridden,
  stepsSaved,
}: SinceApproval): string {
  const later = after.runs > 0 ? `, and in ${periodText(after)} since` : '. There have been no runs since';
  return [
    `The mistake occurred in ${periodText(before)} before its approval on ${since.slice(0, 10)}${later}.`,
    stopped > 0 &&
      `Its check stopped the agent ${counted(stopped, 'time')}, and was overridden ${counted(overridden, 'time')}.`,
    stepsSaved !== undefined &&
      (stepsSaved > 0
        ? `That saved an estimated ${counted(stepsSaved, 'step')}.`
        : 'That is not estimated to have saved any steps.'),
  ]
    .filter(Boolean)
    .join(' ');
}
