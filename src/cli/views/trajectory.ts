import type { ShownRun } from '../../browse/show-run.js';
import { callText } from '../../core/message.js';
import { clipped } from '../../core/text.js';
import { besideRows } from './beside.js';
import { lessonEntry } from './lesson.js';
import { paragraphs } from './page.js';
import { creditOf, quoteLines, runName, verdictText } from './runs.js';
import { type Layout, stepRows } from './steps.js';
import { counted } from './text.js';

const mostCalls = 12;

/** The steps, and under them what was concluded, since the end is what a terminal leaves on the screen. */
export function trajectoryView(run: ShownRun, layout: Layout, beside?: ShownRun): string {
  const { width, full } = layout;
  const steps = beside ? besideRows(run, beside, layout) : transcriptRows(run, layout);
  const conclusions = [
    verdicts(run),
    reference(run, layout),
    faults(run),
    ...reflections(run),
    exposures(run),
  ];
  const isCut = !full && steps.some((row) => row.includes(' characters in all'));
  return [
    paragraphs([[`${titleOf(run)}: ${verdictText(run.verdict)}`, originOf(run)]], width),
    steps.join('\n'),
    paragraphs([...conclusions, isCut ? ['Long steps are cut short. --full shows them whole.'] : []], width),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function titleOf({ id, trajectory, source }: ShownRun): string {
  const task = trajectory.task.id;
  const sourceId = task === undefined ? source.id : undefined;
  return runName({ trajectory: id, sourceId, task, trial: source.trial });
}

/** A task that no step states comes first. */
export function transcriptRows(run: Pick<ShownRun, 'trajectory' | 'faults'>, layout: Layout): string[] {
  const { task, steps, output } = run.trajectory;
  const aside = (title: string, text: string): string[] => {
    const trajectory = { ...run.trajectory, steps: [{ index: 0, role: 'user' as const, text }] };
    return text.trim() ? [`    ${title}`, ...stepRows({ trajectory, faults: [] }, 0, layout).slice(1)] : [];
  };
  return [
    ...(steps.some(({ role }) => role === 'user') ? [] : aside('the task', task.input)),
    ...steps.flatMap((_, at) => stepRows(run, at, layout)),
    ...(steps.some(({ role }) => role === 'assistant') ? [] : aside('the output', output)),
  ];
}

function originOf({ id, source, trajectory: { steps, model, tags = [], ending } }: ShownRun): string {
  const facts = [
    id,
    source.id && clipped(source.id, 60),
    counted(steps.length, 'step'),
    ending !== 'finished' && ending,
    model,
    ...tags,
    source.file,
  ];
  return facts.filter(Boolean).join(' · ');
}

/** Listed only where they say more than the title. */
function verdicts({ verdicts }: ShownRun): string[] {
  const rows = verdicts.map((verdict) => {
    const unmet = Object.entries(verdict.constraints ?? {}).flatMap(([name, met]) => (met ? [] : name));
    const more = [
      verdict.feedback && clipped(verdict.feedback, 600),
      unmet.length > 0 && `Not met: ${unmet.join(', ')}.`,
    ].filter(Boolean);
    return { text: `  ${[`${verdictText(verdict)}.`, ...more].join(' ')}`, saysMore: more.length > 0 };
  });
  return rows.length > 1 || rows[0]?.saysMore
    ? ['Verdicts, oldest first', ...rows.map(({ text }) => text)]
    : [];
}

function reference({ reference }: ShownRun, { width, full }: Layout): string[] {
  if (!reference) return [];
  const { calls, output, mentions = [] } = reference;
  const lines = [
    ...(calls?.length === 0 ? ['No call is needed.'] : (calls ?? []).map(callText)),
    ...(output === undefined ? [] : [`Answer: ${output}`]),
    ...(mentions.length > 0 ? [`Must say: ${mentions.join(', ')}`] : []),
  ];
  const shown = full ? lines : lines.slice(0, mostCalls).map((line) => clipped(line, width - 2));
  const rest = lines.length > shown.length ? [`and ${lines.length - shown.length} more`] : [];
  return lines.length > 0
    ? ['The reference, one valid answer', ...[...shown, ...rest].map((line) => `  ${line}`)]
    : [];
}

function faults({ faults, verdict, diagnoses }: ShownRun): string[] {
  if (verdict?.passed) return [];
  if (diagnoses.length === 0) return ['Not diagnosed yet. `unrepeat diagnose` does that.'];
  if (faults.length === 0) return ['No fault was found.'];
  return [
    ...requestLines(diagnoses),
    `${verdict?.passed === false ? 'Faults' : 'Suspected faults'}, the decisive one first`,
    ...faults.flatMap((fault) => [
      `  Step ${fault.step}${fault.speaker ? `, ${fault.speaker}` : ''}: ${fault.typeName ?? 'no type fits'} (${creditOf(fault)}${fault.isEvidence ? ', as evidence' : ''})`,
      `    ${fault.reason}`,
      ...quoteLines(fault.quotes).map((line) => `    ${line}`),
    ]),
  ];
}

function requestLines(diagnoses: ShownRun['diagnoses']): string[] {
  const requests = diagnoses.flatMap((diagnosis) => diagnosis.requests ?? []);
  const lines = requests.map(({ kind, text, outcome }) => `  The user ${kind}: ${text} (${outcome})`);
  return lines.length > 0 ? ['Requests, as a model read them', ...lines] : [];
}

function reflections({ diagnoses, lessons, verdict }: ShownRun): string[][] {
  if (verdict?.passed) return [];
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [title, ...lines] : [];
  const level = (
    name: string,
    linesOf: (diagnosis: ShownRun['diagnoses'][number]) => string[] | undefined,
  ): string[][] =>
    diagnoses.map((one) =>
      section(
        `${name} (${creditOf(one)})`,
        (linesOf(one) ?? []).filter(Boolean).map((line) => `  ${line}`),
      ),
    );
  return [
    ...level('Reflection on this run alone', ({ micro }) => micro?.split('\n')),
    section(
      'Lessons for these failure types',
      lessons.flatMap((lesson) => lessonEntry(lesson, '  ')),
    ),
    ...level('Merged reflection', ({ merged }) => merged?.split('\n')),
  ];
}

function exposures({ exposures }: ShownRun): string[] {
  const rows = exposures.map(
    ({ lesson, version, shown, text = '' }) =>
      `  ${lesson} version ${version}${shown ? '' : ', withheld'}: ${clipped(text, 200)}`,
  );
  return rows.length > 0 ? ['Lessons that it saw', ...rows] : [];
}
